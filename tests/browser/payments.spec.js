// The console's view of the operator's wallet.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Wallet } from "../../docs/example-casino/wallet.js";
import { joinStaff, tab } from "./support/console.js";
import { expect, expectAccessible, MARKUP, PHONE, press, test } from "./support/fixtures.js";

test("staff see a failing payment with its replies, and send it again", async ({ page, openCasino }) => {
  const wallet = new Wallet({ alice: 10_000n });
  wallet.openSession("her-token", "alice");
  let broken = true;
  const platform = createServer(async (request, response) => {
    const body = await buffer(request);
    const fails = broken && JSON.parse(body).action === "rollback";
    const reply = fails
      ? { code: "TEMPORARY_ERROR", message: `${MARKUP} her-token` }
      : wallet.answer(body, request.headers["x-request-sign"], "secret");
    response.end(JSON.stringify(reply));
  });
  await once(platform.listen(0, "127.0.0.1").unref(), "listening");
  const operator = crypto.randomUUID();
  const casino = await openCasino({
    OPERATOR__ID: operator,
    WALLET__CALLBACK_URL: `http://127.0.0.1:${platform.address().port}/`,
    WALLET__CALLBACK_SECRET: "secret",
  });
  await page.goto(casino.url(`/mines?operator=${operator}&authToken=her-token&currency=USD`));
  await press(page, "Play");
  await expect(page.getByText("Pick a cell")).toBeVisible();
  await casino.call("POST", "/api/admin/rounds/1/void", { reason: "a complaint" });
  await expect.poll(async () => (await casino.call("GET", "/api/admin/payments")).payments.length).toBe(1);

  await joinStaff(page, casino, "fin", "finance");
  await tab(page, "Payments");
  const payment = page.getByRole("row").filter({ hasText: "rollback" });
  await payment.locator("summary").click();
  await expect(payment.getByRole("listitem").first()).toContainText(`TEMPORARY_ERROR: ${MARKUP} (token)`);
  await expect(payment).toContainText("debitId");
  await expect(payment).not.toContainText("her-token");
  await expectAccessible(page);

  await press(payment, "Retry");
  await expect(page.getByText("Sending again")).toBeVisible();
  broken = false;
  await expect.poll(async () => (await casino.call("POST", "/api/admin/payments/retry", {})).retried).toBe(0);
  expect(wallet.balance("alice")).toBe(10_000n);

  await page.setViewportSize(PHONE);
  await page.goto(casino.url("/console#/timeline/round/1"));
  const calls = page.getByRole("region", { name: "Calls to the operator's wallet" });
  await expect(calls.getByText("accepted")).toHaveCount(2);
  await expectAccessible(page);
});
