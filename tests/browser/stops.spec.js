// Why a player cannot bet stays on the screen, in their words.

import { expect, expectAccessible, PHONE, press, test } from "./support/fixtures.js";
import { open, playUntil } from "./support/mines.js";

const play = (page) => page.getByRole("button", { name: "Play", exact: true });
const setLimits = (casino, playerId, limits) => casino.call("PUT", `/api/operator/players/${playerId}/limits`, limits);

test("a loss limit explains a refusal for as long as it holds, in every game", async ({ page, casino }) => {
  await page.setViewportSize(PHONE);
  await page.clock.install();
  const { playerId, url } = await casino.launch({ game: "mines" });
  await setLimits(casino, playerId, { currency: "USD", dailyLoss: 1 });
  await page.goto(url);
  await press(page, "2");
  await press(page, "Play");
  const refusal = page.getByText(/^Your daily loss limit of 1\.00\sUSD has 1\.00\sUSD left/);
  await expect(refusal).toBeVisible();
  await page.clock.runFor(10_000);
  await expect(refusal).toBeVisible();
  await press(page, "1");
  await expect(refusal).toBeHidden();

  // A win leaves room under the limit, and the losses that follow use it up to the cent.
  await press(page, "24 bombs");
  const reached = page.getByText("You have reached your daily loss limit of 1.00 USD");
  let left = 100;
  while (left > 0) {
    await page.getByLabel("Bet amount").fill((Math.min(left, 10_000) / 100).toFixed(2));
    await press(page, "Play");
    left += Math.floor(Math.min(left, 10_000) * ((await open(page, 13)) ? 22.75 : -1));
  }
  await expect(reached).toBeVisible();
  await expect(play(page)).toBeDisabled();
  await expectAccessible(page);
  await page.goto(casino.url("/color"));
  await expect(reached).toBeVisible();
});

test("an endless exclusion that begins under an open page stops the button, and names no date", async ({ page, casino }) => {
  const { playerId, url } = await casino.launch({ game: "mines" });
  await page.goto(url);
  await expect(play(page)).toBeEnabled();
  await setLimits(casino, playerId, { excludedUntil: "9999-12-31T23:59:59Z" });
  await press(page, "Play");
  await expect(play(page)).toBeDisabled();
  await expect(page.getByText("You are excluded from betting indefinitely.")).toBeVisible();
  await expect(page.getByText("Press Play")).toBeHidden();
});

test("a currency that is turned off says so, until it is back", async ({ page, openCasino }) => {
  const casino = await openCasino();
  await page.clock.install();
  await page.goto((await casino.launch({ game: "mines" })).url);
  await expect(play(page)).toBeEnabled();
  await casino.call("PUT", "/api/admin/currencies/USD", { enabled: false });
  await press(page, "Play");
  const reason = page.getByText("Bets in USD are not being taken at the moment.");
  await expect(reason).toBeVisible();
  await page.reload();
  await expect(reason).toBeVisible();
  await expect(play(page)).toBeDisabled();
  await casino.call("PUT", "/api/admin/currencies/USD", { enabled: true });
  await page.clock.runFor(5000);
  await expect(play(page)).toBeEnabled();
  await expect(reason).toBeHidden();
});

test("a cash-out that another tab was first to make is explained", async ({ page, casino }) => {
  // Sending it twice is what two tabs do, and here the page's own comes second.
  await page.routeWebSocket(/socket\.io/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((frame) => {
      if (frame.includes('"payout"')) server.send(frame.replace(/^42\d+/, "42999"));
      server.send(frame);
    });
  });
  await page.goto(casino.url("/mines"));
  await playUntil(page, "star");
  await page.getByRole("button", { name: /^Cash out/ }).click();
  await expect(page.getByText("This round has already ended, perhaps in another tab.")).toBeVisible();
});
