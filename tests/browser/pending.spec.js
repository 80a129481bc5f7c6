// A win that the operator's wallet has not accepted is shown as pending, in every game.

import { ALL_DAY } from "./support/clock.js";
import { endPeriod } from "./support/color.js";
import { expect, expectAccessible, expectBalance, fromMenu, PHONE, press, test } from "./support/fixtures.js";
import { playUntil } from "./support/mines.js";
import { createStakedTable, tableCode } from "./support/monopoly.js";
import { withWallet } from "./support/wallet.js";

/** A casino whose wallet takes bets, and fails every payment until `mend`. */
async function withFailingWallet(openCasino, settings) {
  let broken = true;
  const fault = ({ action }) => broken && action === "withdraw" && { code: "TEMPORARY_ERROR" };
  const opened = await withWallet(openCasino, { users: ["alice", "bob"], fault, settings });
  return {
    ...opened,
    mend() {
      broken = false;
      return opened.casino.call("POST", "/api/admin/payments/retry", {});
    },
  };
}

test("a Mines win is pending on its card, in its history and on other pages, until it is accepted", async ({
  page,
  context,
  openCasino,
}) => {
  const { link, mend } = await withFailingWallet(openCasino);
  await page.setViewportSize(PHONE);
  await page.goto(link("mines", "alice"));
  await press(page, "1");
  const lost = await playUntil(page, "star");
  await page.getByRole("button", { name: /^Cash out/ }).click();
  await expect(page.locator("#outcome")).toHaveText("Payment pendingx1.071.07 USD");
  await expect(page.getByText("1.07 USD is pending.")).toBeVisible();
  await expectAccessible(page);
  for (const list of ["My bet history", "My transactions"]) {
    await fromMenu(page, list);
    await expect(page.getByRole("dialog").getByText("Payment pending")).toHaveCount(1);
    await press(page, "Close");
  }
  const other = await context.newPage();
  await other.goto(link("monopoly", "alice"));
  await expect(other.getByText("1.07 USD is pending.")).toBeVisible();

  await mend();
  await expect(page.locator("#outcome")).toHaveText("You wonx1.07+ 1.07 USD");
  await expectBalance(page, lost === 0 ? "1 000.07" : `${1000 - lost}.07`);
  await expect(page.getByText("is pending.")).toBeHidden();
});

test("a colour win is pending until it is accepted", async ({ page, openCasino }) => {
  const { casino, link, tokenOf, mend } = await withFailingWallet(openCasino, { ...ALL_DAY, COLOR__CURRENCY: "USD" });
  await page.goto(link("color", "alice"));
  const token = await tokenOf("alice");
  await expect(page.locator("#phase")).toHaveText("Place your bets");
  await Promise.all(["green", "purple", "red"].map((color) => casino.call("POST", "/api/game/bet", { color, amount: 10 }, token)));
  await expect(page.locator("#riding")).toContainText("30.00 USD in play");
  await endPeriod(casino);

  const bets = page.getByRole("table", { name: "My bets" });
  await expect(page.getByText("Your payment of 18.00 USD is pending.")).toBeVisible();
  await expect(bets.getByText("Payment pending")).toHaveCount(1);
  await expect(bets).not.toContainText("Won");
  await mend();
  await expect(bets).toContainText("Won 18.00");
});

test("a Monopoly prize is pending until it is accepted", async ({ page, friend, openCasino }) => {
  const { link, mend } = await withFailingWallet(openCasino);
  await page.goto(link("monopoly", "alice"));
  await createStakedTable(page);
  await friend.goto(`${link("monopoly", "bob")}&table=${await tableCode(page)}`);
  await press(friend, "Join and pay 10.00 USD");
  await press(page, "Start game");
  await expect(friend.getByRole("timer")).toBeVisible();
  await press(friend, "Leave");
  await press(friend.getByRole("dialog"), "Leave");

  const note = page.getByRole("dialog").getByText("Your payment is pending");
  await expect(page.getByText("20.00 USD is pending.")).toBeVisible();
  await expect(note).toBeVisible();
  await expectBalance(page, "990.00");
  await mend();
  await expect(note).toBeHidden();
  await expectBalance(page, "1 010.00");
});
