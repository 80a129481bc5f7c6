import { ALL_DAY, FAR_FROM_MIDNIGHT, stopClock } from "./support/clock.js";
import { addAllDayTable, closeBetting, endPeriod } from "./support/color.js";
import {
  expect,
  expectAccessible,
  expectBalance,
  expectVerified,
  NETWORK_DOWN,
  PHONE,
  press,
  test,
} from "./support/fixtures.js";
import { openSite } from "./support/site.js";

const CLASSIC = "/color?table=classic";
const myBets = (page) => page.getByRole("table", { name: "My bets" }).locator("tbody tr");

test("a bet is locked, settled and verified, on the server's time", async ({ page, openCasino }) => {
  const casino = await openCasino(ALL_DAY);
  const rival = (await casino.call("POST", "/api/auth/guest")).token;
  // By the page's own clock, the period is long over.
  await page.clock.install({ time: Date.now() + 29 * 3_600_000 });
  await page.goto(casino.url(CLASSIC));
  await expect(page.getByText("The colour with the lowest total bet wins.")).toBeVisible();
  await expect(page.getByText("returns at most 60% of bets")).toBeVisible();
  await page.getByLabel("Bet amount").fill(" 12,5 ");
  const shownSeconds = (await page.locator("#countdown").textContent()).split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const { bettingTimeRemaining } = await casino.call("GET", "/api/game/period/current");
  expect(Math.abs(shownSeconds - bettingTimeRemaining)).toBeLessThan(30);

  const green = page.getByRole("button", { name: "Bet on green" });
  await green.click({ trial: true });
  await stopClock(page);
  await green.dblclick();
  await page.clock.resume();
  await Promise.all(
    ["purple", "red"].map((color) => casino.call("POST", "/api/game/bet", { color, amount: 50 }, rival)),
  );
  await expectBalance(page, "9 987.50");
  const periodId = await page.locator("#period-id").textContent();

  await expect(green).toBeEnabled();
  await closeBetting(casino);
  await expect(page.locator("#phase")).toHaveText("Betting is closed");
  await expect(green).toBeDisabled();
  await endPeriod(casino);
  await expect(myBets(page)).toHaveText([`${periodId}Green12.50Won 22.50`]);
  await expectBalance(page, "10 010.00");
  const result = page
    .getByRole("table", { name: "Recent periods" })
    .getByRole("row", { name: new RegExp(`Check period ${periodId}`) });
  await expect(result.getByRole("cell")).toHaveText([periodId, "Green", "12.5", "50", "50", ""]);
  await expectVerified(page, result.getByRole("link", { name: /Verified$/ }));
  await expectAccessible(page);

  await press(result, `Period ${periodId}`);
  await expect(page.getByText("The bets in DEMO add up to these totals.")).toBeVisible();
  const everybody = page.getByRole("table", { name: "Everybody's bets" }).locator("tbody tr");
  await expect(everybody).toHaveCount(3);
  await expect(everybody.filter({ hasText: "Yours" })).toHaveText(/Green12.50\sDEMO$/);
});

test("the page follows a change to the fair draw", async ({ page, openCasino }) => {
  // These periods turn over by themselves. Any of them will do, since nobody bets.
  const casino = await openCasino({ COLOR__PERIOD_SECONDS: 2, COLOR__BETTING_SECONDS: 1 });
  await page.goto(casino.url(CLASSIC));
  await casino.call("PUT", "/api/game/settings", { drawMode: "random", winMultiplier: 2.9 });
  await expect(page.getByText("A fair draw picks one of the three colours.")).toBeVisible();
  await expect(page.getByText("a bet of 10.00 DEMO returns 96.6%")).toBeVisible();
  const periodId = await page.locator("#period-id").textContent();
  const link = page.getByRole("link", { name: `Check period ${periodId}` });
  await page.goto(casino.url(await link.getAttribute("href")));
  await expect(page.getByText("Drawn from: Green, Purple and Red.")).toBeVisible();
  await expect(page.getByText("The result is the one the game reported.")).toBeVisible();
});

test("bets survive a reload and a lost network, and a lost reply bets once", async ({
  page,
  context,
  openCasino,
  watch,
}) => {
  watch.allow(NETWORK_DOWN);
  watch.allow(/status of 400/);
  const casino = await openCasino(ALL_DAY);
  await page.setViewportSize(PHONE);
  await page.goto(casino.url(CLASSIC));
  const sent = [];
  page.on("request", (request) => request.url().includes("/bet?") && sent.push(request.postData()));
  await page.route("**/api/game/bet?*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, "Bet on red");
  await expect(page.getByText("Good luck!")).toBeVisible();
  expect(sent).toEqual([expect.stringContaining("clientSeed"), sent[0]]);
  await expect(myBets(page)).toContainText(["Pending"]);
  await page.reload();
  await expect(myBets(page)).toHaveCount(1);
  await expectBalance(page, "9 990.00");
  await expectAccessible(page);

  await context.setOffline(true);
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await expect(page.getByRole("button", { name: "Bet on red" })).toBeDisabled();
  await context.setOffline(false);
  await press(page, "MAX");
  await press(page, "Bet on red");
  await expect(page.getByText("Insufficient balance")).toBeVisible();
});

test("a bet that stalls on the network is not placed in the next period", async ({ page, openCasino, watch }) => {
  watch.allow(/status of 4\d\d/);
  const casino = await openCasino(ALL_DAY);
  await page.goto(casino.url(CLASSIC));
  const stalled = new Promise((resolve) => page.route("**/api/game/bet?*", resolve, { times: 1 }));
  await press(page, "Bet on red");
  const route = await stalled;
  await endPeriod(casino);
  await expect(page.locator("#period-id")).not.toHaveText(route.request().postDataJSON().periodId);
  await route.continue();
  await expect(page.getByText("That period closed before your bet arrived")).toBeVisible();
  await expectBalance(page, "10 000.00");
});

test("bets from another client show, and the total in play counts them all", async ({ page, openCasino }) => {
  const casino = await openCasino(ALL_DAY);
  const { playerId, url } = await casino.launch({ game: "color", table: "classic", currency: "DEMO", funds: "1000" });
  await page.goto(url);
  await expect(page.getByText("Your bets will appear here.")).toBeVisible();
  const token = await casino.tokenOf(playerId, "DEMO");
  for (let bet = 0; bet < 60; bet++) await casino.call("POST", "/api/game/bet", { color: "red", amount: 10 }, token);
  await expect(page.locator("#riding")).toHaveText("600.00 DEMO in play, in 60 bets");
  await page.reload();
  await expect(page.locator("#riding")).toHaveText("600.00 DEMO in play, in 60 bets");
  await expect(myBets(page)).toHaveCount(50);
});

test("an amount with one reading gets one message and no question", async ({
  page,
  openCasino,
}) => {
  await page.goto((await openCasino(ALL_DAY)).url(CLASSIC));
  for (const [typed, message] of [
    ["10.001", "DEMO has at most 2 decimal places."],
    ["1.005", "DEMO has at most 2 decimal places. For 1 005.00 DEMO, type 1005."],
  ]) {
    await page.getByLabel("Bet amount").fill(typed);
    await press(page, "Bet on red");
    await expect(page.locator(".field-error")).toHaveText(message);
  }
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("the page waits out a skipped period, and follows a clock that is set back", async ({ page, openCasino }) => {
  const casino = await openCasino(ALL_DAY);
  const real = await casino.call("GET", "/api/game/period/current");
  const later = (iso, ms) => new Date(Date.parse(iso) + ms).toISOString();
  const YEAR_MS = 365 * 86_400_000;
  const serverTime = later(real.endTime, YEAR_MS + 1000);
  const waiting = {
    ...real,
    id: real.id - 1,
    periodId: "20991231001",
    status: "completed",
    paused: true,
    startTime: later(real.startTime, YEAR_MS),
    endTime: later(real.endTime, YEAR_MS),
    serverTime,
    nextStartTime: later(serverTime, 150_000),
  };
  let feed;
  await page.routeWebSocket(/\/ws\/color/, (socket) => {
    feed = socket;
    socket.send(JSON.stringify({ type: "PERIOD_COMPLETED", period: waiting }));
  });
  await page.goto(casino.url(CLASSIC));
  await expect(page.locator("#phase")).toHaveText("Waiting for the next period");
  await expect(page.locator("#countdown")).toHaveText(/^2:\d\d$/);
  feed.send(JSON.stringify({ type: "PERIOD_STARTED", period: real }));
  await expect(page.locator("#phase")).toHaveText("Place your bets");
  await expect(page.locator("#period-id")).toHaveText(real.periodId);
});

test("a framing site hears of a bet as a round, when it is placed and when it is settled", async ({ page, openCasino }) => {
  const site = await openSite();
  const casino = await openCasino({ ...FAR_FROM_MIDNIGHT, WEB__ALLOWED_ORIGINS: site.origin });
  await addAllDayTable(casino, "slow");
  const { playerId, url } = await casino.launch({ game: "color", table: "slow" });
  await page.goto(site.framing(url));
  const game = page.frameLocator("iframe");
  await game.getByLabel("Bet amount").fill("2");
  await press(game, "Bet on red");
  const hears = (wanted) => page.waitForFunction((wanted) => window.heard.some(({ type }) => type === wanted), wanted);
  await hears("round-started");
  await endPeriod(casino, "slow");
  await hears("round-ended");

  const [bet] = await casino.call("GET", "/api/game/bet/history?table=slow", undefined, await casino.tokenOf(playerId, "USD"));
  expect(await page.evaluate(() => window.heard.filter(({ roundId }) => roundId))).toMatchObject([
    { type: "round-started", roundId: String(bet.id), amount: "2.00" },
    { type: "round-ended", roundId: String(bet.id), payout: bet.status === "won" ? "5.70" : "0.00" },
  ]);
});
