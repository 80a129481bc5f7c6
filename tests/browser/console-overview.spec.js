// The first panel, and the reports that it leads to.

import { downloadedRows, joinStaff, region, rowsOf, submit, tab } from "./support/console.js";
import { expect, expectAccessible, NETWORK_DOWN, PHONE, press, test } from "./support/fixtures.js";
import { addPlayer, ageByAWeek, atNoon, minesSeat, rewriteHistory } from "./support/history.js";
import { withWallet } from "./support/wallet.js";

const cents = (text) => Number(text.replace(".", ""));
const total = (rows, key) => rows.reduce((sum, row) => sum + cents(row[key]), 0);
const decimal = (minor) => (minor / 100).toFixed(2).replace("-", "−");
const signed = (minor) => (minor > 0 ? "+" : "") + decimal(minor);
const cellsOf = (row) => row.getByRole("cell").allInnerTexts();

/** Resolves to what the rounds paid, in cents. */
async function play(casino, playerId, currency, amount, rounds) {
  await addPlayer(casino, playerId, "900", { currency });
  const seat = await minesSeat(casino, playerId, currency);
  let paid = 0;
  for (let round = 0; round < rounds; round++) {
    const { isWin, winAmount } = await seat.round(amount, 3);
    if (isWin) paid += cents(winAmount);
  }
  seat.close();
  return paid;
}

test("an empty casino reads well, each concern leads to its place, and Actors is a click away", async ({ page, friend, openCasino }) => {
  const casino = await openCasino();
  await page.clock.install();
  await joinStaff(page, casino, "ada", "admin");
  for (const words of ["Nothing needs attention.", "No round for real money has ended today", "No round for real money is open.", "Nobody has won"])
    await expect(page.getByText(words)).toBeVisible();
  await expect(region(page, "Play money")).toHaveCount(0);
  await expectAccessible(page);

  await casino.call("POST", "/api/admin/pause", { game: "mines" });
  await page.clock.runFor(10_000);
  await expect(page.getByText("Paused: Mines.")).toHaveCount(1);
  await region(page, "Needs attention").getByRole("link", { name: "Open Controls" }).click();
  await expect(page.getByRole("button", { name: "Resume Mines" })).toBeVisible();
  await tab(page, "Actors");
  await page.goto(casino.url("/console#/?sort=ageSeconds"));
  await expect(page.getByRole("columnheader", { name: "Age" })).toHaveAttribute("aria-sort", "descending");

  await test.step("support sees the concerns, and no money", async () => {
    await joinStaff(friend, await openCasino({ BACKUP__EVERY_MINUTES: 0 }), "sam", "support");
    await expect(region(friend, "Needs attention")).toContainText("Scheduled backups are off");
    await expect(region(friend, "Today")).toHaveCount(0);
    await expectAccessible(friend);
    await submit(friend, { "Player, round": "nobody" }, "Search");
    await expect(friend.getByText("Nothing matches “nobody”.")).toBeVisible();
  });
});

test("held payments lead to Payments, also while the figures cannot be had", async ({ page, friend, openCasino, watch }) => {
  watch.allow(NETWORK_DOWN);
  const { casino, link } = await withWallet(openCasino);
  await friend.goto(link("mines", "alice"));
  await press(friend, "Play");
  await expect(friend.getByText("Pick a cell")).toBeVisible();
  await friend.close();
  await casino.restore();
  await page.clock.install();
  await page.route("**/admin/dashboard", (route) => route.abort());
  await joinStaff(page, casino, "fay", "finance");
  await expect(page.getByText("The figures have not come")).toBeVisible();
  await expect(region(page, "Needs attention")).toContainText("are held: 1");
  await page.unrouteAll();
  await page.clock.runFor(10_000);
  await expect(region(page, "Today")).toBeVisible();
  await page.getByRole("link", { name: "Open Payments" }).click();
  await expect(region(page, "Held after a restore: 1")).toBeVisible();
});

test("today stands beside last week, each currency by itself and DEMO apart", async ({ page, openCasino }) => {
  const casino = await openCasino(atNoon());
  const paidThen = await play(casino, "ann", "USD", "2", 3);
  await ageByAWeek(casino);
  const paid = (await play(casino, "ann", "USD", "10", 12)) + (await play(casino, "bob", "USD", "1", 2));
  await play(casino, "cat", "EUR", "7", 1);
  await play(casino, "dan", "DEMO", "50", 2);
  const seat = await minesSeat(casino, "bob");
  await seat.begin("2", 24);
  seat.close();

  await joinStaff(page, casino, "fay", "finance");
  const today = rowsOf(page, "Today");
  await expect(today).toHaveText([/^EUR7\.00/, /^Mines7\.00/, /^USD122\.00/, /^Mines122\.00/]);
  expect(await cellsOf(today.last())).toEqual(["Mines", "122.00", "6.00", signed(12_200 - paid), decimal(600 - paidThen), "2", "1"]);
  await expect(rowsOf(page, "Today in DEMO").first()).toContainText("DEMO100.00");
  expect(await cellsOf(rowsOf(page, "Open rounds").first())).toEqual(["USD", "1", "2.00", "47.50"]);
  await expectAccessible(page);

  const largest = rowsOf(page, "Largest wins").filter({ hasText: "USD" }).first();
  await expect(largest).toContainText(/ann.*10\.70\sUSD/);
  await largest.getByRole("link", { name: /USD$/ }).click();
  await expect(region(page, "Timeline")).toContainText("10.70");
  await page.goBack();
  await page.setViewportSize(PHONE);
  await expect(today.last().getByRole("cell").nth(1)).toHaveText("122.006.00");
  await expectAccessible(page);
  await largest.getByRole("link", { name: "ann" }).click();
  await expect(region(page, "Balances")).toBeVisible();
});

test("an improbable return leads to who won", async ({ page, openCasino }) => {
  const casino = await openCasino(atNoon());
  await play(casino, "cat", "EUR", "1", 1);
  await play(casino, "ann", "USD", "1", 80);
  const theory = "SET return_basis_points = 1000, expectation_gap = 0 WHERE currency = 'USD'";
  await rewriteHistory(casino, `UPDATE stakes ${theory}; UPDATE revenue ${theory};`);
  await joinStaff(page, casino, "rita", "read-only");
  const attention = region(page, "Needs attention");
  await expect(attention).toContainText(/Mines returned [\d.]+% in USD today, against 10\.00% in theory\. For 80 rounds.*too high/);
  await attention.getByRole("link", { name: "See who won" }).click();
  await expect(rowsOf(page, "Players in USD")).toHaveText([/^ann80/]);
});

test("the players' report and the files are for the days typed, and add up to the revenue", async ({ page, openCasino }) => {
  const casino = await openCasino({ REPORTS__TIME_ZONE: "Europe/Malta" });
  const ids = Array.from({ length: 23 }, (_, index) => `p${index}`);
  for (const [index, playerId] of ids.entries()) await play(casino, playerId, "USD", `${index + 1}`, 1);
  await play(casino, "cat", "EUR", "7", 1);
  await joinStaff(page, casino, "fay", "finance");
  await tab(page, "Reports");
  await expect(region(page, "Days")).toContainText(/Days begin at midnight in Europe\/Malta \(now UTC\+0[12]:00\)/);
  await expect(rowsOf(page, "Players in EUR")).toHaveText([/^cat/]);
  await press(page, "USD");
  await expect(rowsOf(page, "Players in USD")).toHaveCount(20);
  await expectAccessible(page);

  const inUsd = async (name) => (await downloadedRows(page, name)).filter(({ currency }) => currency === "USD");
  const players = await downloadedRows(page, "Players CSV");
  expect(players.map(({ playerId }) => playerId).sort()).toEqual(ids.toSorted());
  await expect(rowsOf(page, "Players in USD").first().getByRole("link")).toHaveText(players[0].playerId);
  const [revenue, stakes] = [total(await inUsd("Revenue CSV"), "ggr"), await inUsd("Every stake CSV")];
  expect([total(players, "ggr"), total(stakes, "amount") - total(stakes, "payout")]).toEqual([revenue, revenue]);
  expect(total(await inUsd("Transfers CSV"), "amount")).toBe(23 * 90_000);

  await page.getByLabel("From", { exact: true }).fill("2024-02-01");
  await page.getByLabel("To", { exact: true }).fill("2024-02-29");
  for (const name of ["Every stake CSV", "Transfers CSV", "Free bets CSV"]) expect(await downloadedRows(page, name)).toEqual([]);
  await expect(page.getByText("No round ended on these days.")).toBeVisible();
});
