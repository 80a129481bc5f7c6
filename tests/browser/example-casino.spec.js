// docs/example-casino, run as docs/integration.md says, with each kind of wallet.

import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { Wallet } from "../../docs/example-casino/wallet.js";
import { expect, expectBalance, press, test as base } from "./support/fixtures.js";
import { open } from "./support/mines.js";
import { inviteLink, players } from "./support/monopoly.js";

const SCRIPT = path.resolve(import.meta.dirname, "../../docs/example-casino/casino.js");
const BRAND = JSON.parse(readFileSync(path.join(SCRIPT, "../brand.json"), "utf8"));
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
      const croupier = await openCasino({ ...wallet, WEB__ALLOWED_ORIGINS: new URL(home).origin });
      await croupier.call("PUT", "/api/admin/brand", BRAND);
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

/** Presses a button on a game's card, and gives the frame. */
async function launch(page, name, action = "Play") {
  await press(page.getByRole("article").filter({ hasText: name }), action);
  await expect(page.getByRole("status")).toHaveText("Good luck!");
  return page.frameLocator("iframe");
}

/** Deposits from inside Mines, stakes 0.48, opens one cell and goes back. Returns the balance that this must leave. */
async function playOneRound(page, home) {
  await page.goto(home);
  await expectBalance(page, "100.00");
  const game = await launch(page, "Mines");
  await expect(game.locator("#brand")).toHaveText("Lucky Lotus");
  const stake = game.locator("#amount input");
  await stake.fill("120");
  await press(game, "Play");
  await game.getByRole("link", { name: "Deposit" }).first().click();
  await expect(page.getByRole("status")).toContainText("Top up");
  await press(page, "Deposit 50");
  await expectBalance(game, "150.00");

  await stake.fill("0.48");
  await press(game, "Play");
  await expect(page.getByRole("status")).toHaveText("You staked 0.48 USD.");
  const won = await open(game, 13);
  if (won) await game.getByRole("button", { name: /^Cash out/ }).click();
  await expect(page.getByRole("status")).toHaveText(`The round paid ${won ? "0.51" : "0.00"} USD.`);
  const balance = won ? "150.03" : "149.52";
  await expectBalance(game, balance);
  await Promise.all([page.waitForEvent("load"), game.locator("#brand").click()]);
  await expect(page).toHaveURL(home);
  return balance;
}

test("the example casino plays a round on Croupier's wallet, and a demo in Arabic", async ({ page, openExample }) => {
  const { home } = await openExample({ ownWallet: false });
  const balance = await playOneRound(page, home);
  await expectBalance(page, "0.00");
  await press(page, "Bring it back");
  await expectBalance(page, balance);

  await page.getByLabel("Games' language").selectOption("ar");
  await expect(page.getByRole("heading", { name: "Mines" })).toHaveCount(0);
  const game = await launch(page, await page.getByRole("heading", { level: 2 }).first().textContent(), "Try for free");
  await expect(game.locator("html")).toHaveAttribute("dir", "rtl");
  await expect(game.locator("#tools")).toContainText("DEMO");
  await expectBalance(page, balance);
});

test("the example casino plays a round on its own wallet, and seats a friend", async ({ page, friend, openExample }) => {
  const { home, croupier } = await openExample({ ownWallet: true });
  await expectBalance(page, await playOneRound(page, home));
  await expect(page.getByRole("button", { name: "Bring it back" })).toBeHidden();
  await expect.poll(async () => (await croupier.call("GET", "/api/admin/payments")).queued).toBe(0);

  const table = await launch(page, "Lotus Estates");
  await press(table, "Create free table");
  await friend.goto(await inviteLink(table));
  await friend.getByLabel("Player").selectOption("bob");
  await press(friend, "Join the table");
  await press(friend.frameLocator("iframe"), "Join for free");
  await expect(players(table)).toHaveText([/alice/, /bob/]);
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
