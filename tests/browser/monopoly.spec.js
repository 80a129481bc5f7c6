import {
  expect,
  expectAccessible,
  expectBalance,
  expectVerified,
  MARKUP,
  NETWORK_DOWN,
  press,
  test,
} from "./support/fixtures.js";
import { autoplay, inviteLink, players, seatTwo } from "./support/monopoly.js";

const standings = (page) => page.getByRole("table", { name: "Final standings" }).locator("tbody tr");
const debtDialog = (page) => page.getByRole("dialog", { name: "You cannot pay the rent" });

/** Resolves to the first page that shows the debt dialog, or to nothing if the game ends first. */
async function firstDebt(pages) {
  let debtor;
  const settled = async () => {
    for (const page of pages) if (await debtDialog(page).isVisible()) debtor = page;
    return debtor !== undefined || (await standings(pages[0]).count()) > 0;
  };
  await expect.poll(settled, { timeout: 90_000, intervals: [250] }).toBe(true);
  return debtor;
}

test("two browsers play a game to its end, through a debt, and check the dice", async ({ page, friend, casino }) => {
  const pages = [page, friend];
  let debtor;
  // A rare game ends with nobody ever having to sell.
  while (!debtor) {
    await seatTwo(casino, page, friend);
    await press(page, "Start game");
    await press(page, "Roll the die");
    await expect(friend.getByRole("log", { name: "Events" })).toContainText(/Ada rolled [1-6]/);
    for (const each of pages) await autoplay(each, { sells: false });
    debtor = await firstDebt(pages);
    if (!debtor) for (const each of pages) await press(each, "New table");
  }
  await expectAccessible(debtor);
  await debtor.reload();
  await debtDialog(debtor)
    .getByRole("button", { name: /^Sell for/ })
    .first()
    .click();
  await expect(debtor.getByRole("log", { name: "Events" })).toContainText(" sold ");

  for (const each of pages) await autoplay(each, { sells: true });
  for (const each of pages) await expect(standings(each)).toHaveText([/^1st.*600$/, /^2nd\D*0$/], { timeout: 90_000 });
  const titles = await Promise.all(pages.map((each) => each.getByRole("dialog").getByRole("heading").textContent()));
  expect([
    ["You win!", "Ada wins"],
    ["Grace wins", "You win!"],
  ]).toContainEqual(titles);
  await expectAccessible(friend);
  await expectVerified(page, page.getByRole("link", { name: "Check the dice" }));
});

test("names and chat stay text, and every space has its picture", async ({ page, friend, casino }) => {
  await seatTwo(casino, page, friend, [MARKUP, "Grace"]);
  await page.getByRole("textbox", { name: "Message" }).fill(`${MARKUP} hello`);
  await page.keyboard.press("Enter");
  await expect(friend.getByRole("log", { name: "Chat" })).toHaveText(`${MARKUP}: ${MARKUP} hello`);
  await expect(players(friend).first()).toContainText(MARKUP);
  await expect(friend.getByRole("heading", { name: `Waiting for ${MARKUP} to start` })).toBeVisible();
  await expect(friend.locator("img[onerror]")).toHaveCount(0);
  await expect
    .poll(() =>
      friend.locator("#spaces img").evaluateAll((images) => images.filter((image) => image.naturalWidth > 0).length),
    )
    .toBe(14);
  await expectAccessible(page);
  await expectAccessible(friend);
});

test("a seat is resumed after a reload, a lost network and a killed server", async ({
  page,
  friend,
  context,
  openCasino,
  watch,
}) => {
  watch.allow(NETWORK_DOWN);
  const casino = await openCasino();
  await seatTwo(casino, page, friend);
  await press(page, "Start game");
  await expect(page.getByRole("timer")).toHaveText(/^(1:00|0:[3-5]\d)$/);
  const roll = page.getByRole("button", { name: "Roll the die" });

  await page.reload();
  await expect(roll).toBeEnabled();
  await context.setOffline(true);
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await expect(roll).toBeDisabled();
  await context.setOffline(false);
  await expect(roll).toBeEnabled();
  await casino.kill();
  await expect(friend.getByText("Reconnecting…")).toBeVisible();
  await casino.start();
  await expect(friend.getByText("Reconnecting…")).toBeHidden();

  const otherTab = await context.newPage();
  await expect(roll).toBeEnabled();
  await otherTab.goto(casino.url("/monopoly"));
  await press(otherTab, "Return to it");
  await expect(page.getByRole("heading", { name: "Start a table" })).toBeVisible();
  await otherTab.emulateMedia({ reducedMotion: "no-preference" });
  await press(otherTab, "Roll the die");
  for (const each of [otherTab, friend])
    await expect(each.getByRole("log", { name: "Events" })).toContainText("Ada rolled");
});

test("a staked table shows its split first, refunds a leaver, and pays the winner", async ({
  page,
  friend,
  openCasino,
}) => {
  const casino = await openCasino({ MONOPOLY__RAKE_PERCENT: 5 });
  const twoPlayers = (each) =>
    each.getByRole("table", { name: "Prizes" }).locator("tbody tr").first().getByRole("cell");
  await page.goto((await casino.launch({ game: "monopoly" })).url);
  await press(page, "Staked");
  await page.getByLabel("Stake for each player").fill("10");
  await expect(twoPlayers(page)).toHaveText(["2", "19.00", "0.00", "", ""]);
  await expect(page.getByText("The house keeps 5% of the pot.")).toBeVisible();
  await expectAccessible(page);
  await press(page, "Create and pay 10.00 USD");
  await expectBalance(page, "90.00");

  await friend.goto((await casino.launch({ game: "monopoly" })).url);
  const join = async () => {
    await friend.getByLabel("Table code or invite link").fill(await inviteLink(page));
    await press(friend, "Find");
    await expect(twoPlayers(friend)).toHaveText(["2", "19.00", "0.00", "", ""]);
    await press(friend, "Join and pay 10.00 USD");
    await expectBalance(friend, "90.00");
  };
  await join();
  await press(friend, "Leave");
  await expectBalance(friend, "100.00");
  await join();
  await expect(page.getByText("Pot 20.00 USD")).toBeVisible();

  await press(page, "Start game");
  await expect(friend.getByRole("timer")).toBeVisible();
  await press(friend, "Leave");
  await press(friend.getByRole("dialog"), "Leave");
  await expect(standings(page)).toHaveText([/19\.00\sUSD$/, /\D0\.00\sUSD$/]);
  await expectBalance(page, "109.00");
  await expectVerified(page, page.getByRole("link", { name: "Check the dice" }));
  await page.reload();
  await expect(page.getByRole("dialog", { name: "You win!" })).toBeVisible();
});

test("an invitation to a table that is gone says so", async ({ page, casino, watch }) => {
  watch.allow(/status of 404/);
  await page.goto(casino.url("/monopoly?table=00000000"));
  await expect(page.getByText("There is no such table.")).toBeVisible();
});

test("the invite link is copied, also where there is no Clipboard API", async ({ page, casino }) => {
  await page.addInitScript(() => delete Navigator.prototype.clipboard);
  await page.goto(casino.url("/monopoly"));
  await press(page, "Create free table");
  await press(page, "Copy invite link");
  const message = page.getByRole("textbox", { name: "Message" });
  await message.press("ControlOrMeta+V");
  await expect(message).toHaveValue(await inviteLink(page));
});
