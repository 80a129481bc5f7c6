// A tap does only what the player meant.

import { stopClock } from "./support/clock.js";
import { expect, expectBalance, press, test } from "./support/fixtures.js";
import { cell, grantFreeBets, open } from "./support/mines.js";
import { addRival } from "./support/monopoly.js";

test.use({ viewport: { width: 390, height: 664 }, hasTouch: true });

/** Taps where `target` is, and again once `changed` shows. Time stands still between the two. */
async function tapTwice(page, target, changed, secondTarget) {
  const middleOf = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  await target.click({ trial: true });
  await stopClock(page);
  const spot = await middleOf(target);
  await page.touchscreen.tap(...spot);
  await expect(changed).toBeVisible();
  await page.clock.runFor(180);
  await page.touchscreen.tap(...(secondTarget ? await middleOf(secondTarget) : spot));
  await page.clock.resume();
}

test.beforeEach(({ page }) => page.clock.install());

/** The page's own record of the moves that it sent. */
function watchMoves(page) {
  const moves = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => moves.push(...(/(?<="action":")(?:play|step|payout)/.exec(payload) ?? []))),
  );
  return moves;
}

test("a second tap on Play opens no cell, though the board has scrolled under it", async ({ page, casino }) => {
  const moves = watchMoves(page);
  await page.goto((await casino.launch({ game: "mines" })).url);
  await press(page, "2");
  const play = page.getByRole("button", { name: "Play", exact: true });
  await expect(play).toHaveText("Play 2.00 USD");
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await tapTwice(page, play, page.getByText("Pick a cell"), cell(page, 1));
  await open(page, 13);
  expect(moves).toEqual(["play", "step"]);
  await expect(cell(page, 1)).not.toHaveAttribute("data-face", /^(star|blast)$/);
});

test("a second Enter on Play opens no cell", async ({ page, casino }) => {
  const moves = watchMoves(page);
  await page.goto(casino.url("/mines"));
  await page.getByRole("button", { name: "Play", exact: true }).click({ trial: true });
  await page.getByLabel("Bet amount").focus();
  await stopClock(page);
  await page.keyboard.press("Enter");
  await expect(cell(page, 13)).toBeFocused();
  await page.keyboard.press("Enter");
  await page.clock.resume();
  await open(page, 1);
  expect(moves).toEqual(["play", "step"]);
});

test("when the free bets go, the button shows its price and a tap on its way stakes nothing", async ({ page, casino }) => {
  const moves = watchMoves(page);
  const { playerId, url } = await casino.launch({ game: "mines" });
  await grantFreeBets(casino, playerId, 3);
  await page.goto(url);
  const action = page.locator("#action");
  await expect(action).toHaveText("Play free bet 4.00 USD");
  await action.click({ trial: true });
  await stopClock(page);
  await casino.call("DELETE", `/api/operator/bonuses/${playerId}`);
  await expect(action).toHaveText(/^Play \d\.\d\d\sUSD$/);
  await action.tap({ force: true });
  await page.clock.resume();
  await press(page, "7");
  await action.click();
  await expectBalance(page, "93.00");
  expect(moves).toEqual(["play"]);
});

test("a second tap neither closes the dialog that the first opened, nor reaches the board behind one", async ({
  page,
  casino,
}) => {
  const moves = watchMoves(page);
  await page.goto(casino.url("/mines"));
  await press(page, "Play");
  const help = page.getByRole("dialog");
  await tapTwice(page, page.getByRole("button", { name: "How to play?" }), help);
  await expect(help).toBeVisible();
  await tapTwice(page, help.getByRole("button", { name: "Close" }), page.locator("body:not(:has(dialog[open]))"), cell(page, 1));
  await open(page, 13);
  expect(moves).toEqual(["play", "step"]);
});

test("a second tap at a Monopoly table does not make the move that has come under it", async ({ page, casino }) => {
  const sent = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload).type)));
  await page.goto(casino.url("/monopoly"));
  await press(page, "Create free table");
  await addRival(casino, page, "Bea");
  const [start, roll] = ["Start game", "Roll the die"].map((name) => page.getByRole("button", { name }));
  await tapTwice(page, start, roll, roll);
  await page.getByRole("textbox", { name: "Message" }).fill("Hello");
  await press(page, "Send");
  await expect.poll(() => sent).toEqual(["CREATE_GAME", "START_GAME", "MESSAGE"]);
});
