// The console's view of the operator's wallet, and of stakes that could not be closed.

import { ALL_DAY } from "./support/clock.js";
import { endPeriod } from "./support/color.js";
import { joinStaff, region, submit, tab } from "./support/console.js";
import { expect, expectAccessible, MARKUP, PHONE, press, test } from "./support/fixtures.js";
import { withWallet } from "./support/wallet.js";

test("a failing payment appears by itself with its replies, is sent again, and goes", async ({ page, friend, openCasino }) => {
  let broken = true;
  const fault = ({ action }) =>
    broken && action === "rollback" && { code: "TEMPORARY_ERROR", message: `${MARKUP} alice-token` };
  const { casino, wallet, link } = await withWallet(openCasino, { fault });
  await friend.goto(link("mines", "alice"));
  await press(friend, "Play");
  await expect(friend.getByText("Pick a cell")).toBeVisible();
  await joinStaff(page, casino, "fin", "finance");
  await tab(page, "Payments");
  await expect(page.getByText("No payment is failing.")).toBeVisible();
  await casino.call("POST", "/api/admin/rounds/1/void", { reason: "a complaint" });

  const payment = page.getByRole("row").filter({ hasText: "rollback" });
  await payment.locator("summary").click();
  await expect(payment.getByRole("listitem").first()).toContainText(`TEMPORARY_ERROR: ${MARKUP} (token)`);
  await expect(payment).toContainText("debitId");
  await expect(payment).not.toContainText("alice-token");
  await expectAccessible(page);
  // A refresh leaves the details open.
  const replies = await payment.getByRole("listitem").count();
  await casino.call("POST", "/api/admin/payments/retry", {});
  await expect(payment.getByRole("listitem").nth(replies)).toBeVisible();

  await press(payment, "Retry");
  await expect(page.getByText("Sending again")).toBeVisible();
  broken = false;
  await expect.poll(async () => (await casino.call("POST", "/api/admin/payments/retry", {})).retried).toBe(0);
  expect(wallet.balance("alice")).toBe(100_000n);
  await expect(page.getByText("No payment is failing.")).toBeVisible();

  await page.setViewportSize(PHONE);
  await page.goto(casino.url("/console#/timeline/round/1"));
  const calls = page.getByRole("region", { name: "Calls to the operator's wallet" });
  await expect(calls.getByText("accepted")).toHaveCount(2);
  await expectAccessible(page);
});

test("a stake that cannot be closed is listed, and finance alone can refund it", async ({ page, friend, openCasino }) => {
  const casino = await openCasino(ALL_DAY);
  casino.sql(
    `CREATE TRIGGER fault BEFORE UPDATE ON stakes WHEN new.status = 'settled' BEGIN SELECT RAISE(ABORT, '${MARKUP}'); END`,
  );
  await joinStaff(page, casino, "fin", "finance");
  await tab(page, "Payments");
  const { token } = await casino.call("POST", "/api/auth/guest");
  await casino.call("POST", "/api/game/bet", { color: "red", amount: 10 }, token);
  await endPeriod(casino);

  const listed = region(page, "Stakes set aside");
  await expect(listed).toContainText(MARKUP);
  await expect(listed.getByRole("link", { name: "round 1" })).toHaveAttribute("href", "#/timeline/round/1");
  await joinStaff(friend, casino, "sam", "support");
  await tab(friend, "Payments");
  await expect(region(friend, "Stakes set aside")).toContainText("Colour Prediction");
  await expect(friend.getByRole("button", { name: "Refund" })).toHaveCount(0);
  await expectAccessible(friend);

  await press(listed, "Refund");
  await submit(page, {}, "Refund");
  await expect(page.getByText("Reason is required.")).toBeVisible();
  await submit(page, { Reason: "A fault in storage" }, "Refund");
  await expect(listed).toHaveCount(0);
  expect((await casino.call("GET", "/api/user/profile", undefined, token)).balance).toBe("10000.00");
  await tab(page, "Log");
  await expect(page.getByRole("row", { name: /Set-aside stake refunded/ }).getByRole("link", { name: "round 1" })).toBeVisible();
});
