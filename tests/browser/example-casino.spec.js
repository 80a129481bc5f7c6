// docs/example-casino, run as docs/integration.md says, with each kind of wallet.

import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import path from "node:path";
import { Wallet } from "../../docs/example-casino/wallet.js";
import { expect, expectBalance, press, test as base } from "./support/fixtures.js";
import { open } from "./support/mines.js";

const SCRIPT = path.resolve(import.meta.dirname, "../../docs/example-casino/casino.js");
const SECRET = "the-callback-secret";

/** Each server must know the other's address before it starts. */
async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

const test = base.extend({
  openExample: async ({ openCasino }, use) => {
    let example;
    await use(async ({ ownWallet }) => {
      const port = await freePort();
      const home = `http://127.0.0.1:${port}/`;
      const wallet = ownWallet ? { WALLET__CALLBACK_URL: `${home}wallet`, WALLET__CALLBACK_SECRET: SECRET } : {};
      const croupier = await openCasino(wallet);
      const scopes = ownWallet ? ["launch"] : ["launch", "cashier"];
      const { key } = await croupier.call("POST", "/api/admin/keys", { name: "example", scopes });
      const env = { PORT: port, CROUPIER_URL: croupier.origin, CASINO_KEY: key };
      if (ownWallet) env.CROUPIER_WALLET__CALLBACK_SECRET = SECRET;
      example = spawn(process.execPath, [SCRIPT], { env, stdio: ["ignore", "pipe", "inherit"] });
      await once(example.stdout, "data");
      return { home, croupier };
    });
    example?.kill();
  },
});

/** Stakes 0.48 on Mines, opens one of the 25 cells, and goes back. Returns the balance that this must leave. */
async function playOneRound(page, home) {
  await page.goto(home);
  await expectBalance(page, "100.00");
  await press(page, "Play Mines");
  await press(page, "Play");
  await expectBalance(page, "99.52");
  const won = await open(page, 13);
  if (won) await page.getByRole("button", { name: /^Cash out/ }).click();
  const balance = won ? "100.03" : "99.52";
  await expectBalance(page, balance);
  await press(page, "Menu");
  await page.getByRole("link", { name: "Back to the casino" }).click();
  await expect(page).toHaveURL(home);
  return balance;
}

test("the example casino plays a round on Croupier's wallet", async ({ page, openExample }) => {
  const { home } = await openExample({ ownWallet: false });
  const balance = await playOneRound(page, home);
  await expectBalance(page, "0.00");
  await press(page, "Bring it back");
  await expectBalance(page, balance);

  await press(page, "Play Color");
  await expect(page.getByRole("group", { name: "Tables" }).getByRole("button")).toHaveText([/^Fair/]);
  await expectBalance(page, balance);
});

test("the example casino plays a round on its own wallet", async ({ page, openExample }) => {
  const { home, croupier } = await openExample({ ownWallet: true });
  await expectBalance(page, await playOneRound(page, home));
  await expect(page.getByRole("button", { name: "Bring it back" })).toBeHidden();
  await expect.poll(async () => (await croupier.call("GET", "/api/admin/payments")).queued).toBe(0);
});

test("the example wallet keeps the rules that the guide asks of a wallet", () => {
  const wallet = new Wallet({ alice: 1000n });
  wallet.openSession("live", "alice");
  const [bet, of] = [(id) => ({ transactionId: id }), (id) => ({ debitId: id, result: "6.00" })];
  for (const [action, token, data, code, cents, secret = SECRET] of [
    ["bet", "live", bet("a"), "CHECKS_FAIL", 1000n, "another secret"],
    ["bet", "expired", bet("a"), "INVALID_TOKEN", 1000n],
    ["bet", "live", { ...bet("a"), amount: "10.01" }, "INSUFFICIENT_FUNDS", 1000n],
    ["bet", "live", bet("b"), "OK", 600n],
    ["withdraw", "expired", of("b"), "OK", 1200n],
    ["withdraw", "expired", of("b"), "OK", 1200n],
    ["rollback", "expired", of("b"), "OK", 1200n],
    ["rollback", "live", of("overtaken"), "OK", 1200n],
    ["bet", "live", bet("overtaken"), "CHECKS_FAIL", 1200n],
    ["withdraw", "live", of("never sent"), "DEBIT_TRANSACTION_NOT_FOUND", 1200n],
  ]) {
    const body = JSON.stringify({ action, token, data: { user_id: "alice", currency: "USD", amount: "4.00", ...data } });
    const reply = wallet.answer(Buffer.from(body), createHmac("sha256", secret).update(body).digest("hex"), SECRET);
    expect([reply.code, wallet.balance("alice")], body).toEqual([code, cents]);
  }
});
