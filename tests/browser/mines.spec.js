import {
  expect,
  expectAccessible,
  expectBalance,
  expectVerified,
  fromMenu,
  NETWORK_DOWN,
  PHONE,
  press,
  test,
} from "./support/fixtures.js";
import { cell, grantFreeBets, open, playUntil } from "./support/mines.js";
import { openSite } from "./support/site.js";

const cashOut = (page) => page.getByRole("button", { name: /^Cash out/ });
const rungs = (page) => page.getByRole("list", { name: "Multipliers" }).getByRole("listitem");

function countNotes() {
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (when) {
    window.notes = (window.notes ?? 0) + 1;
    start.call(this, when);
  };
}

/** Gives a function for the last value of a text field that the server has sent to the page. */
function watchField(page, name) {
  let value;
  const note = ({ payload }) => (value = new RegExp(`"${name}":"(\\w+)"`).exec(payload)?.[1] ?? value);
  page.on("websocket", (socket) => socket.on("framereceived", note));
  return () => value;
}

test("a win pays, is listed with its totals, and verifies against the hash shown beforehand", async ({
  page,
  casino,
}) => {
  const lastHash = watchField(page, "hashedServerSeed");
  await page.goto((await casino.launch({ game: "mines" })).url);
  await press(page, "1");
  await expect(rungs(page).first()).toHaveText("1 hit · x1.071.07returns 94.1%");
  await expectAccessible(page);

  let hash;
  let rounds = 0;
  do {
    // The dialog shows the seeds that the page has when it opens.
    await expect.poll(lastHash).not.toBe(hash);
    await fromMenu(page, "Provably fair settings");
    await expect(page.getByLabel("Next server seed, SHA-256")).not.toHaveValue(hash ?? "");
    await page.getByLabel("Next client seed").fill("my lucky seed");
    hash = await page.getByLabel("Next server seed, SHA-256").inputValue();
    await press(page, "Close");
    await press(page, "Play");
    rounds++;
  } while (!(await open(page, 13)));
  await expect(page.locator("#stars-left")).toHaveText("21");
  await expect(page.locator('[aria-current="step"]')).toContainText("x1.07");
  await expect(cashOut(page)).toHaveText("Cash out 1.07 USD");
  await cashOut(page).dblclick();
  await expect(page.locator("#outcome")).toHaveText("You wonx1.07+ 1.07 USD");
  await expect(page.locator('[data-face="bomb"]')).toHaveCount(3);
  await expect(page.getByRole("link", { name: "Check this round" })).toHaveText("Verified");
  await expectAccessible(page);

  await fromMenu(page, "My bet history");
  await expect(page.getByRole("dialog").getByRole("definition")).toHaveText([
    `${rounds}`,
    `${rounds}.00 USD`,
    "1.07 USD",
  ]);
  await expectBalance(page, `${101 - rounds}.07`);
  await expectAccessible(page);
  const verifier = await expectVerified(page, page.getByRole("link", { name: /^Check round/ }).first());
  await expect(verifier.getByLabel("Its SHA-256")).toHaveValue(hash);
  await expect(verifier.getByLabel("Client seed")).toHaveValue("my lucky seed");
});

test("a bomb explodes alone, and then the whole board shows", async ({ page, casino }) => {
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto(casino.url("/mines"));
  await press(page, "24 bombs");
  await page.evaluate(() => {
    const shown = () => document.querySelectorAll('.cell:not([data-face="hidden"])').length;
    const record = () => document.querySelector('[data-face="blast"]') && (window.shownAtBlast ??= shown());
    new MutationObserver(record).observe(document.querySelector("#grid"), { subtree: true, attributes: true });
  });
  await playUntil(page, "bomb");
  await expect(page.locator("#outcome")).toHaveText("Oops…x0+ 0.00 DEMO");
  expect(await page.evaluate(() => window.shownAtBlast)).toBe(1);
  await expect(page.locator('[data-face="bomb"]')).toHaveCount(23);
  await expect(page.locator('[data-face="missed-star"]')).toHaveCount(1);
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await page.evaluate(() => getComputedStyle(document.querySelector("#outcome")).animationName)).toBe("none");
  await expectAccessible(page);
});

test("a return below the stake is not celebrated", async ({ page, casino }) => {
  await page.goto(casino.url("/mines"));
  await press(page, "Custom number of bombs");
  await page.getByLabel("Custom count").fill("25");
  await press(page, "Play");
  await expect(page.getByText("Choose from 1 to 24 bombs.")).toBeVisible();
  await page.getByLabel("Custom count").fill("1");
  await press(page, "1");
  await playUntil(page, "star");
  await cashOut(page).click();
  await expect(page.locator("#outcome")).toHaveText("Cashed outx0.980.98 DEMO");
});

test("a round resumes after a reload, a lost network and a killed server", async ({
  page,
  context,
  openCasino,
  watch,
}) => {
  watch.allow(NETWORK_DOWN);
  const casino = await openCasino();
  await page.goto(casino.url("/mines"));
  await press(page, "2");
  await press(page, "5 bombs");
  await playUntil(page, "star");

  await page.reload();
  await expect(cell(page, 13)).toHaveAttribute("data-face", "star");
  await expect(page.getByLabel("Bet amount")).toHaveValue("2.00");
  await expect(page.locator("#bomb-count")).toHaveText("5");
  for (const [interrupt, restore] of [
    [() => context.setOffline(true), () => context.setOffline(false)],
    [() => casino.kill(), () => casino.start()],
  ]) {
    await interrupt();
    await expect(page.getByText("Reconnecting…")).toBeVisible();
    await expect(cashOut(page)).toBeDisabled();
    await restore();
    await expect(cashOut(page)).toBeEnabled();
    await expect(page.getByText("Reconnecting…")).toBeHidden();
  }
  await cashOut(page).click();
  await expect(page.locator("#outcome")).toContainText("2.36 DEMO");
});

test("a second tab follows the round", async ({ page, context, casino }) => {
  await page.goto(casino.url("/mines"));
  await expectBalance(page, "10 000.00");
  const second = await context.newPage();
  await second.goto(casino.url("/mines"));
  await expect(second.getByRole("button", { name: "Play", exact: true })).toBeEnabled();
  await playUntil(page, "star");
  await cashOut(second).click();
  await expect(page.locator("#outcome")).toContainText("x1.07");
});

test("typed amounts do what the player meant, or ask", async ({ page, casino }) => {
  await page.goto(casino.url("/mines"));
  const amount = page.getByLabel("Bet amount");
  await press(page, "MIN");
  await expect(amount).toHaveValue("0.01");
  await amount.fill("1,5");
  await expect(page.locator("#prospects")).toContainText("1.60 DEMO");
  await amount.fill("999999");
  await press(page, "Play");
  await expect(page.getByText(/^The maximum is/)).toBeVisible();

  await amount.fill("1,500");
  await press(page, "Play");
  const question = page.getByRole("dialog", { name: "Which amount do you mean?" });
  await expect(question.getByRole("button", { name: /DEMO/ })).toHaveText(["1.50 DEMO", "1 500.00 DEMO"]);
  await press(question, "1.50 DEMO");
  await expectBalance(page, "9 998.50");
});

test("the ladder shows what the maximum win and rounding take", async ({ page, casino }) => {
  await page.goto((await casino.launch({ game: "mines" })).url);
  await press(page, "10 bombs");
  await press(page, "MAX");
  await expect(rungs(page)).toHaveCount(8);
  await expect(rungs(page).last()).toContainText("max win");
  await expect(page.locator("#prospects")).toContainText("Max win, at 8 hits20 000.00 USD");
  await expect(rungs(page).last()).toContainText("returns 59.4%");

  await press(page, "3 bombs");
  await press(page, "MIN");
  await expect(rungs(page).nth(3)).toHaveText("4 hits · x1.640.01returns 57.8%");
  await page.getByLabel("Bet amount").fill("0.50");
  await expect(rungs(page).first()).toHaveText("1 hit · x1.070.53returns 93.2%");
});

test("a round is played by keyboard alone", async ({ page, casino }) => {
  await page.goto(casino.url("/mines"));
  const play = page.getByRole("button", { name: "Play", exact: true });
  await press(page, "24 bombs");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await expect(play).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(cell(page, 13)).toBeFocused();
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Space");
  await expect(cell(page, 7)).toHaveAttribute("data-face", /^(star|blast)$/);
  await expect(play).toBeFocused();
});

test("free bets cost nothing and run out", async ({ page, casino }) => {
  const { playerId, url } = await casino.launch({ game: "mines" });
  await page.goto(url);
  await press(page, "7");
  await grantFreeBets(casino, playerId, 2);
  await expect(page.getByText("2 free bets of 4.00 USD left")).toBeVisible();
  await expect(page.getByLabel("Bet amount")).toHaveValue("4.00");
  await expectAccessible(page);
  await page.getByRole("switch", { name: "Use free bets" }).uncheck();
  await expect(page.getByLabel("Bet amount")).toHaveValue("7.00");
  await page.getByRole("switch", { name: "Use free bets" }).check();

  await press(page, "24 bombs");
  let won = 0;
  for (let round = 0; round < 2; round++) {
    await press(page, "Play free bet");
    if (await open(page, 1)) won += 95;
  }
  await expect(page.getByText(`Your free bets are used up. They won ${won}.00 USD.`)).toBeVisible();
  await expectBalance(page, `${100 + won}.00`);
  await expect(page.getByLabel("Bet amount")).toHaveValue("7.00");
  await fromMenu(page, "My bet history");
  await expect(page.getByRole("dialog").getByRole("definition")).toHaveText(["2", "0.00 USD", `${won}.00 USD`]);
});

test("a grant's cap cuts the ladder beforehand, and ends the round that reaches it", async ({ page, casino }) => {
  const { playerId, url } = await casino.launch({ game: "mines" });
  const terms = { currency: "USD", count: 30, betAmount: "4", expiresAt: "2099-01-01T00:00:00Z", maxWinAmount: "4.10" };
  await casino.call("POST", "/api/operator/bonuses", { bonusId: playerId, playerId, ...terms });
  await page.goto(url);
  await expect(page.getByText("They can win up to 4.10 USD in all")).toBeVisible();
  await expect(rungs(page)).toHaveText([/4\.10/]);
  do await press(page, "Play free bet");
  while (!(await open(page, 1)));
  await expect(page.getByText("Your free bets are used up. They won 4.10 USD.")).toBeVisible();
  await expect(rungs(page)).toHaveText([/4\.10/]);
});

test("free bets that are cancelled during their round give their total when it ends", async ({ page, casino }) => {
  const { playerId, url } = await casino.launch({ game: "mines" });
  await grantFreeBets(casino, playerId, 20);
  await page.goto(url);
  await playUntil(page, "star", "Play free bet");
  await casino.call("DELETE", `/api/operator/bonuses/${playerId}`);
  await expect(page.getByText("Your free bets were cancelled. This round still counts.")).toBeVisible();
  await cashOut(page).click();
  await expect(page.getByText("Your free bets were cancelled. They won 4.28 USD.")).toBeVisible();
});

test("an invalid seed is not saved, even in part", async ({ page, casino }) => {
  await page.goto(casino.url("/mines"));
  const seed = page.getByLabel("Next client seed");
  for (const typed of ["my seed", "José-lucky-7", "7".repeat(65)]) {
    await fromMenu(page, "Provably fair settings");
    await seed.clear();
    await seed.pressSequentially(typed);
    await press(page, "Close");
  }
  await expect(page.getByText("That seed was not saved.")).toBeVisible();
  await fromMenu(page, "Provably fair settings");
  await expect(seed).toHaveValue("my seed");
});

test("the history's figures say when they leave rounds out", async ({ page, casino }) => {
  await page.goto(casino.url("/mines"));
  await press(page, "24 bombs");
  await press(page, "MIN");
  await page.evaluate(async () => {
    const ready = async (selector) => {
      while (!document.querySelector(`${selector}[aria-disabled="false"]`)) await new Promise((go) => setTimeout(go, 2));
      return document.querySelector(selector);
    };
    for (let round = 0; round < 54; round++) {
      (await ready("#action")).click();
      (await ready(".cell")).click();
    }
    await ready("#action");
  });
  await fromMenu(page, "My bet history");
  const figures = page.getByRole("dialog").getByRole("definition");
  await expect(page.getByText("These figures cover only your last 50 rounds.")).toBeVisible();
  await press(page, "Show older");
  await expect(figures).toHaveText(["54", "0.54 DEMO", /DEMO/]);
  await expect(page.getByText("These figures cover")).toBeHidden();
});

test("the drawer keeps the avatar and the sound settings, and the header goes full screen", async ({
  page,
  casino,
}) => {
  const savedAvatar = watchField(page, "gameAvatar");
  await page.addInitScript(countNotes);
  await page.goto(casino.url("/mines"));
  await fromMenu(page, "Change avatar");
  await press(page, "crown");
  await expect.poll(savedAvatar).toBe("crown");
  await press(page, "Menu");
  await page.getByRole("switch", { name: "Sound" }).uncheck();
  await expectAccessible(page);

  await page.reload();
  await press(page, "Play");
  await expect(page.getByText("Pick a cell")).toBeVisible();
  await press(page, "Menu");
  await expect(page.locator('[data-avatar="crown"]')).toBeVisible();
  await expect(page.getByRole("switch", { name: "Sound" })).not.toBeChecked();
  expect(await page.evaluate(() => window.notes)).toBeUndefined();
  await page.getByRole("switch", { name: "Music" }).check();
  await page.waitForFunction(() => window.notes > 0);

  await press(page, "Game rules");
  await expect(page.getByRole("dialog")).toContainText("Maximum win");
  await press(page, "Close");
  await press(page, "Full screen");
  await page.waitForFunction(() => document.fullscreenElement !== null);
});

test("framed in Arabic, it takes the player's digits, keeps the board's order and obeys mute", async ({ page, openCasino }) => {
  const site = await openSite();
  const casino = await openCasino({ WEB__ALLOWED_ORIGINS: site.origin });
  await page.addInitScript(countNotes);
  await page.goto(site.framing((await casino.launch({ game: "mines", lang: "ar" })).url));
  const [game] = page.mainFrame().childFrames();
  const mute = (muted) => page.evaluate((muted) => frames[0].postMessage({ type: "mute", muted }, "*"), muted);
  await game.getByLabel("مبلغ الرهان").fill("٢٫٥");
  await mute(true);
  await press(game, "عدد مخصّص من القنابل");
  await game.locator("#bombs input").fill("٧");
  await press(game, "العب");
  await expect(game.getByText("اختر مربعًا", { exact: true })).toBeVisible();
  await expectBalance(game, "97.50");
  await expect(game.locator("#bomb-count")).toHaveText("7");
  expect(await game.evaluate(() => window.notes)).toBeUndefined();

  const [first, second] = await game.locator(".cell").all();
  expect((await first.boundingBox()).x).toBeLessThan((await second.boundingBox()).x);
  await mute(false);
  await first.click();
  await game.waitForFunction(() => window.notes > 0);
});

test("a fault in reading the server's answer is not shown as a lost connection", async ({ page, casino, watch }) => {
  watch.allow(/not an exact amount/);
  await page.routeWebSocket(/socket\.io/, (socket) =>
    socket.connectToServer().onMessage((text) => socket.send(text.replace(/^(43.*"minBetAmount":)[^,]+/, "$1null"))),
  );
  await page.goto(casino.url("/mines"));
  await expect(page.getByText("Something went wrong on this page.")).toBeVisible();
  expect(await page.getByText("Reconnecting…").count()).toBe(0);
});
