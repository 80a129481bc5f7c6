import {
  expect,
  expectAccessible,
  expectBalance,
  expectVerified,
  MARKUP,
  NETWORK_DOWN,
  PHONE,
  press,
  test,
} from "./support/fixtures.js";
import { addRival, autoplay, inviteLink, openStakedTable, players, seatTwo } from "./support/monopoly.js";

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
  for (const each of pages) {
    await expect(standings(each).locator("td:first-child")).toHaveText(["1st", "2nd"], { timeout: 90_000 });
    await expect(standings(each).locator("td:last-child")).toHaveText(["600", "0"]);
  }
  await expect(page.getByRole("log", { name: "Events" })).toContainText(/paid \$(\d\d) rent to \w+, \$\1\.\1 with/);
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
  await page.goto((await casino.launch({ game: "monopoly", inviteUrl: "https://casino.example/join" })).url);
  await press(page, "Staked");
  await page.getByLabel("Stake for each player").fill("10");
  await expect(twoPlayers(page)).toHaveText(["2", "19.00", "0.00", "", ""]);
  await expect(page.getByText("The house keeps 5% of the pot.")).toBeVisible();
  await expectAccessible(page);
  await press(page, "Create and pay 10.00 USD");
  await expectBalance(page, "90.00");

  await friend.goto((await casino.launch({ game: "monopoly" })).url);
  const hash = await page.locator("#commitment").textContent();
  expect(hash).toHaveLength(64);
  const join = async () => {
    await friend.getByLabel("Table code or invite link").fill(await inviteLink(page));
    await press(friend, "Find");
    await expect(twoPlayers(friend)).toHaveText(["2", "19.00", "0.00", "", ""]);
    await expect(friend.getByRole("form", { name: "Join a table" })).toContainText(hash);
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
  await expect(friend.locator("#table").getByText(hash)).toBeVisible();
  await press(friend, "Leave");
  await expect(friend.getByRole("dialog")).toContainText("2nd place, which pays nothing");
  await press(friend.getByRole("dialog"), "Leave");
  await expect(friend.getByRole("dialog")).toContainText("You left the game.");
  await expect(standings(page)).toHaveText([/19\.00\sUSD$/, /\D0\.00\sUSD$/]);
  await expectBalance(page, "109.00");
  await expectVerified(page, page.getByRole("link", { name: "Check the dice" }));
  await page.reload();
  await expect(page.getByRole("dialog", { name: "You win!" })).toBeVisible();
});

test("a leaver in a paid place is told of the prize, and the balance follows when it comes", async ({ page, casino }) => {
  await openStakedTable(casino, page);
  await addRival(casino, page, "Bea", "10");
  const [cy, di] = [await addRival(casino, page, "Cy", "10"), await addRival(casino, page, "Di", "10")];
  await press(page, "Start game");
  await expect(page.getByRole("timer")).toBeVisible();
  await di("LEAVE_GAME");
  await expect(page.getByRole("log", { name: "Events" })).toContainText("Di left the table.");
  await press(page, "Leave");
  await press(page.getByRole("dialog"), "Leave");
  const told = page.getByRole("alert").filter({ hasText: "You left the game, in 3rd place" });
  const [, prize] = /which pays (\d+\.\d\d)\sUSD when the game ends/.exec(await told.textContent());
  await expectBalance(page, "90.00");
  await cy("LEAVE_GAME");
  await expectBalance(page, (90 + Number(prize)).toFixed(2));
});

test("a player who misses three turns is told so", async ({ page, openCasino }) => {
  const casino = await openCasino({ MONOPOLY__TURN_SECONDS: 1 });
  await page.goto(casino.url("/monopoly"));
  await page.getByLabel("Your name").fill("Ada");
  await press(page, "Create free table");
  for (const name of ["Bea", "Cy"]) await addRival(casino, page, name);
  await press(page, "Start game");
  const told = page.locator("#center").getByText("You lost your seat after three missed turns. You have 3rd place.");
  await expect(told).toBeVisible();
  // In one second, a rival may miss a turn too.
  await expect(page.getByRole("log", { name: "Events" }).getByText(/^Ada .*the move was made/)).toHaveCount(2);
  await page.reload();
  await expect(told).toBeVisible();
});

test("a reload keeps the events and the newest chat line, and a line out of sight has a sign", async ({ page, casino }) => {
  await page.setViewportSize(PHONE);
  await page.goto(casino.url("/monopoly"));
  await press(page, "Create free table");
  const send = await addRival(casino, page, "Bea");
  const sign = page.getByRole("button", { name: /new message/ });
  for (let line = 1; line <= 14; line++) await send("MESSAGE", { message: `line ${line}` });
  await expect(sign).toHaveText("14 new messages");
  await page.reload();
  await expect(page.getByRole("log", { name: "Events" })).toContainText("Bea joined.");
  await send("MESSAGE", { message: "line 15" });
  await expect(sign).toHaveText("1 new message");
  await expectAccessible(page);
  await sign.click();
  await expect(page.getByText("line 15")).toBeInViewport();
  await expect(sign).toBeHidden();
});

test("an ending by the turn limit shows the totals that ranked it", async ({ page, openCasino }) => {
  const casino = await openCasino({ MONOPOLY__MAX_TURNS: 1 });
  await page.goto(casino.url("/monopoly"));
  await page.getByLabel("Your name").fill("Ada");
  await press(page, "Create free table");
  await addRival(casino, page, "Bea");
  await press(page, "Start game");
  await autoplay(page, { sells: false });
  // Ada has bought for 60.60, 101 or 161.60 what is worth 30, 50 or 80, or paid a fine of 100.
  await expect(standings(page)).toHaveText([/^1stBea \$500600$/, /^2ndAda You\$(469\.40|449|418\.40|400)0$/]);
});

test("a table that closes says why", async ({ page, casino }) => {
  await page.goto(casino.url("/monopoly"));
  await press(page, "Create free table");
  const gameId = new URL(await inviteLink(page)).searchParams.get("table");
  await casino.call("POST", `/api/admin/rooms/${gameId}/void`, { reason: "a test" });
  await expect(page.getByRole("dialog", { name: "The table has closed" })).toContainText("The casino called the game off.");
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
