// The list of players, and their personal data.

import { downloaded, joinStaff, openPlayer, REFUSED, region, rowsOf, submit, tab } from "./support/console.js";
import { expect, expectAccessible, MARKUP, PHONE, press, test } from "./support/fixtures.js";
import { addPlayer, minesSeat } from "./support/history.js";

test("the list sorts, filters and pages, Back keeps the place, and search goes past its first page", async ({ page, openCasino }) => {
  const casino = await openCasino();
  await Promise.all(Array.from({ length: 130 }, (_, index) => addPlayer(casino, `club-${index + 1}`, `${index + 1}`)));
  await addPlayer(casino, "other", "500", { currency: "EUR", nickname: MARKUP });
  await casino.call("PUT", "/api/admin/players/club-7/blocked", { blocked: true, reason: "Chargeback" });
  const seat = await minesSeat(casino, "other", "EUR");
  await seat.round("1");
  seat.close();
  await joinStaff(page, casino, "sam", "support");
  await tab(page, "Players");
  const rows = rowsOf(page, "Players");
  await expect(rows).toHaveCount(50);
  await expect(rows.first()).toContainText(MARKUP);

  await page.getByLabel("Order").selectOption("Highest balance");
  await press(page, "Filter");
  await expect(page.getByLabel("Currency")).toHaveAccessibleDescription(/Choose a currency/);
  await page.getByLabel("Currency").selectOption("USD");
  await press(page, "Filter");
  await expect(rows.first()).toContainText(/club-130.*130\.00\sUSD/);
  await press(page, "Show more");
  await rows.nth(80).getByRole("link").click();
  await expect(region(page, "Balances")).toContainText("USD50.00");
  await page.goBack();
  await expect(rows.nth(80)).toBeInViewport();
  await press(page, "Show more");
  await expect(rows).toHaveCount(130);
  await expect(page.getByRole("button", { name: "Show more" })).toBeHidden();
  await page.reload();
  await expect(page.getByLabel("Order")).toHaveValue("richest");

  await page.setViewportSize(PHONE);
  await page.getByLabel("Standing").selectOption("Blocked");
  await press(page, "Filter");
  await expect(rows).toHaveText([/blocked.*club-7/]);
  await expectAccessible(page);
  await page.getByLabel("Standing").selectOption("Excluded");
  await press(page, "Filter");
  await expect(page.getByText("No player matches.")).toBeVisible();

  await submit(page, { "Player, round": "CLUB-" }, "Search");
  await expect(rows).toHaveCount(100);
  await page.getByRole("link", { name: "All matching players" }).first().click();
  for (const shown of [100, 130]) {
    await press(page, "Show more");
    await expect(rows).toHaveCount(shown);
  }
});

test("an admin exports a player's data, and erases it once the money is gone", async ({ page, friend, openCasino, watch }) => {
  watch.allow(REFUSED);
  const casino = await openCasino();
  const playerId = "..";
  await addPlayer(casino, playerId, "5", { nickname: "Luisa Marin", country: "DE" });
  await joinStaff(friend, casino, "fay", "finance");
  await openPlayer(friend, casino, playerId);
  await expect(region(friend, "Personal data")).toHaveCount(0);

  await joinStaff(page, casino, "ada", "admin");
  await openPlayer(page, casino, playerId);
  await expect(region(page, "Luisa Marin")).toContainText("Germany, by the launch");
  expect(JSON.stringify(JSON.parse(await downloaded(page, "Export")).data)).toContain("Luisa Marin");

  await press(page, "Erase");
  await submit(page, { Reason: "Request 12" }, "Erase for good");
  await expect(page.getByLabel("to confirm")).toHaveAccessibleDescription(/Type “erase” first/);
  await submit(page, { "to confirm": "erase" }, "Erase for good");
  await expect(page.getByRole("dialog").locator(".notice.bad")).toContainText(/money|balance|USD/);
  await expectAccessible(page);
  await casino.call("POST", "/api/operator/transfers", { id: "out", playerId, currency: "USD", type: "withdrawal", amount: "5" });
  await press(page, "Erase for good");
  await expect(page.getByText("personal data was erased on")).toBeVisible();
  await expect(page.getByText(/Luisa|Germany/)).toHaveCount(0);
  await expect(region(page, "Changes by staff and the operator")).toContainText(/Personal data erased.*Request 12.*Personal data exported/);

  await test.step("a key can be given the same rights", async () => {
    await tab(page, "Keys");
    await press(page, "Add key");
    await page.getByRole("checkbox", { name: /^privacy/ }).check();
    await submit(page, { Name: "requests" }, "Add");
    const key = await page.getByRole("textbox", { name: "Key", exact: true }).inputValue();
    await addPlayer(casino, "ann", "1", { nickname: "Ann Other" });
    expect(JSON.stringify(await casino.call("GET", "/api/operator/players/ann/export", undefined, key))).toContain("Ann Other");
  });
});
