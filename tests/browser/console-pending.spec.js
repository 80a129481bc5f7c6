// Money that the operator's wallet has not moved is never shown as moved.

import { joinStaff, openPlayer, region } from "./support/console.js";
import { expect, expectAccessible, test } from "./support/fixtures.js";
import { open } from "./support/mines.js";
import { withWallet } from "./support/wallet.js";

test("a win is pending until the wallet accepts it, and a refused bet is no stake", async ({
  page,
  friend,
  openCasino,
}) => {
  const failures = { bet: "INSUFFICIENT_FUNDS" };
  const fault = ({ action, data }) => Number(data.result) !== 0 && failures[action] && { code: failures[action] };
  const { casino, link } = await withWallet(openCasino, { fault });
  const play = () => friend.getByRole("button", { name: /^Play/ }).click();
  await friend.goto(link("mines", "alice"));
  await play();
  await expect(friend.getByText(/Insufficient|not enough/i).first()).toBeVisible();
  Object.assign(failures, { bet: null, withdraw: "TEMPORARY_ERROR" });
  do await play();
  while (!(await open(friend, 13)));
  await friend.getByRole("button", { name: /^Cash out/ }).click();
  await expect.poll(async () => (await casino.call("GET", "/api/admin/payments")).payments.length).toBe(1);

  await joinStaff(page, casino, "sam", "support");
  await openPlayer(page, casino, "alice");
  const rows = page.getByRole("table", { name: "Transactions in USD" }).locator("tbody tr");
  await expect(rows.first()).toContainText(/Payout.*pending 0\.51/);
  await expect(rows.last()).toContainText(/Unconfirmed bet.*refused/);
  await rows.last().getByRole("link").click();
  await expect(region(page, "Mines round 1")).toContainText("never confirmed");
  await expect(region(page, "Stakes")).not.toContainText("Seat");
  await expect(region(page, "Timeline")).toContainText(/asked to stake.*was never charged/);

  await page.goBack();
  await rows.first().getByRole("link").click();
  await expect(page.getByText("payment pending")).toBeVisible();
  await expect(region(page, "Timeline")).toContainText("is owed the win");
  await expect(region(page, "Stakes")).toContainText("pending");
  await expect(page.getByText("was paid").or(page.locator(".notice.good"))).toHaveCount(0);
  await expectAccessible(page);

  failures.withdraw = null;
  await casino.call("POST", "/api/admin/payments/retry", {});
  await expect(region(page, "Timeline")).toContainText("was paid");
  await expect(region(page, "Seed check")).toContainText("Passed");
  await expect(page.getByText("pending")).toHaveCount(0);
});
