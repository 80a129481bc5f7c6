// Monopoly as a casino's own game: its invitations, its frame, its cashier and its names.

import { expect, expectBalance, press, test } from "./support/fixtures.js";
import { createStakedTable, inviteLink, players } from "./support/monopoly.js";
import { openSite } from "./support/site.js";

test("an invitation leads through the casino, and a launch brings its player to the table", async ({ page, friend, casino }) => {
  const host = await casino.launch({ game: "monopoly", inviteUrl: "https://casino.example/join?from=game" });
  await page.goto(host.url);
  await createStakedTable(page);
  const link = await inviteLink(page);
  expect(link).toMatch(/^https:\/\/casino\.example\/join\?from=game&table=[0-9A-F]{8}&currency=USD$/);
  const table = new URL(link).searchParams.get("table");

  await friend.goto((await casino.launch({ game: "monopoly", table, funds: "30" })).url);
  await press(friend, "Join and pay 10.00 USD");
  await expectBalance(friend, "20.00");
  // This launch had no inviteUrl.
  await expect(friend.getByRole("textbox", { name: "Table code", exact: true })).toHaveValue(table);
  await press(page, "Start game");
  await expect(friend.getByRole("timer")).toBeVisible();

  const again = { playerId: host.playerId, currency: "USD", game: "monopoly", table };
  const otherTab = await page.context().newPage();
  await otherTab.goto((await casino.call("POST", "/api/operator/launch", again)).url);
  await expect(players(otherTab)).toHaveText([/You\$500$/, /\$500$/]);
});

test("the framing site hears of a game's stake and prize", async ({ page, friend, openCasino }) => {
  const site = await openSite();
  const casino = await openCasino({ WEB__ALLOWED_ORIGINS: site.origin });
  await page.goto(site.framing((await casino.launch({ game: "monopoly" })).url));
  const game = page.frameLocator("iframe");
  await createStakedTable(game);
  const table = await game.getByRole("textbox", { name: "Table code", exact: true }).inputValue();
  await friend.goto((await casino.launch({ game: "monopoly", table })).url);
  await press(friend, "Join and pay 10.00 USD");
  await press(game, "Start game");
  await expect(friend.getByRole("timer")).toBeVisible();
  await press(friend, "Leave");
  await press(friend.getByRole("dialog"), "Leave");
  await press(game, "New table");
  await expect
    .poll(() => page.evaluate(() => window.heard.filter(({ roundId }) => roundId)))
    .toMatchObject([
      { type: "round-started", roundId: table, amount: "10.00" },
      { type: "round-ended", roundId: table, payout: "20.00" },
    ]);
});

test("a stake above the balance offers Deposit", async ({ page, casino }) => {
  await page.goto((await casino.launch({ game: "monopoly", funds: "5", depositUrl: "https://casino.example/pay" })).url);
  await createStakedTable(page);
  await expect(page.locator(".refusal").getByText("Deposit", { exact: true })).toBeVisible();
});

test("a casino's own title and squares replace the protocol's everywhere", async ({ page, openCasino }) => {
  const casino = await openCasino();
  const builtIn = await (await fetch(casino.url("/text/en.json"))).json();
  const keys = Object.keys(builtIn).filter((key) => /^monopoly\.(name$|square\.)/.test(key));
  expect(keys).toHaveLength(15);
  const en = Object.fromEntries(keys.map((key, index) => [key, `Harbour ${index}`]));
  await casino.call("PUT", "/api/admin/brand", { texts: { en } });

  await page.goto(casino.url("/monopoly?practice=1"));
  await press(page, "Roll the die");
  await expect(page.getByRole("log", { name: "Events" })).toContainText(/landed on Harbour \d+\./);
  await press(page, "How to play?");
  await expect(page.getByRole("dialog")).toContainText(`Passing ${en["monopoly.square.go"]} pays $70`);
  const words = await page.evaluate(() => {
    const labels = [...document.querySelectorAll("[title], [aria-label]")].map((it) => `${it.title} ${it.ariaLabel}`);
    return [document.title, document.body.innerText, ...labels].join("\n");
  });
  expect(keys.map((key) => builtIn[key]).filter((name) => words.includes(name))).toEqual([]);
});
