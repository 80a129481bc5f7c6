// An operator's wallet on loopback that keeps every rule of docs/integration.md, but for the quirks that it is given.

import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const SECRET = 'the/"secret"-of-the-wallet';
export const TOKEN = "the/token-of-the-player";
/** What a slow database takes between a read and its write. */
const GAP_MS = 60;

export async function startWallet(test, ...quirks) {
  const has = (quirk) => quirks.includes(quirk);
  const decimals = has("yen") ? 0 : 2;
  const units = (text) => Number(text.replace(".", ""));
  const [bets, booked, barred] = [new Map(), new Set(), new Set()];
  const wallet = { balance: has("poor") ? 99 : 10_000, token: TOKEN, calls: [], onCall: () => {} };
  wallet.openBets = () => [...bets].filter(([, state]) => state === "open").map(([id]) => id);
  const shown = () => (has("numbers") ? wallet.balance / 10 ** decimals : (wallet.balance / 10 ** decimals).toFixed(decimals));
  let isBusy = false;

  function init(token, data) {
    if (token !== wallet.token && !has("takes any token")) return { code: "INVALID_TOKEN" };
    if (data.refresh && has("refuses a refresh")) return { code: "INVALID_TOKEN" };
    if (data.refresh && has("a refresh ends the session")) wallet.token = "ended";
    const reply = { code: "OK", userId: has("numbers") ? 7 : "tester", balance: shown() };
    if (has("names no player")) delete reply.userId;
    if (has("answers in euros")) reply.currency = "EUR";
    if (has("renews tokens")) reply.token = wallet.token = `${TOKEN}-${wallet.calls.length}-renewed`;
    return reply;
  }

  async function bet(token, gameMode, { transactionId: id, amount, bonusId, tableId }) {
    if (token !== wallet.token && !has("takes any token")) return "INVALID_TOKEN";
    if (gameMode === "color" && has("has a game disabled")) return "GAME_DISABLED";
    if (tableId && has("refuses a tableId")) return "CHECKS_FAIL";
    if (bonusId && has("refuses a free bet")) return "CHECKS_FAIL";
    if (bets.has(id) && has("refuses a repeated bet")) return "CHECKS_FAIL";
    if (bets.has(id) && !has("books a bet twice")) return "OK";
    if (barred.has(id) && !has("forgets an early rollback")) return "CHECKS_FAIL";
    if (has("lets a rollback pass its bet")) await sleep(GAP_MS);
    const isShort = units(amount) > wallet.balance && !has("allows an overdraft");
    if (isShort && !has("books a bet that it refuses")) return "INSUFFICIENT_FUNDS";
    wallet.balance -= units(amount);
    bets.set(id, "open");
    return isShort ? "INSUFFICIENT_FUNDS" : "OK";
  }

  async function close(token, action, { transactionId, debitId, amount, result, bonusId }) {
    if (token !== wallet.token && has("needs a live token")) return "INVALID_TOKEN";
    if (action === "rollback" && has("refuses a rollback")) return "UNKNOWN_ERROR";
    if (action === "withdraw" && !units(result) && has("refuses a loss")) return "CHECKS_FAIL";
    const key = has("keeps ids by action") ? action + transactionId : transactionId;
    if (booked.has(key) && has("refuses a repeated closing")) return "CHECKS_FAIL";
    if (booked.has(key) && !has("books a closing twice")) return "OK";
    if (!bets.has(debitId) && !has("refunds a bet that it never saw")) {
      if (has("does not find a bet")) return "DEBIT_TRANSACTION_NOT_FOUND";
      booked.add(key);
      barred.add(debitId);
      return "OK";
    }
    if (has("stores an id late")) await sleep(GAP_MS);
    booked.add(key);
    bets.set(debitId, "closed");
    let credit = units(action === "withdraw" && !has("pays the stake for the result") ? result : amount);
    if (bonusId && has("keeps a free bet's win")) credit = 0;
    const sum = wallet.balance + credit;
    if (has("loses an update")) await sleep(GAP_MS);
    wallet.balance = has("loses an update") ? sum : wallet.balance + credit;
    return "OK";
  }

  async function answer(body, signature) {
    const call = JSON.parse(body);
    const { action, token, gameMode, data } = call;
    wallet.calls.push(call);
    const expected = createHmac("sha256", SECRET).update(has("hashes its own JSON") ? JSON.stringify(call) : body);
    const isExcused =
      has("checks no signature") ||
      (has("lets an unsigned call in") && !signature) ||
      (has("checks no rollback's signature") && action === "rollback");
    if (signature !== expected.digest("hex") && !isExcused) return has("answers 401") ? 401 : { code: "CHECKS_FAIL" };
    const override = await wallet.onCall(call);
    if (override) return override;
    if (action === "init") return init(token, data);
    if (has("takes one call at a time")) {
      if (isBusy) return { code: "TEMPORARY_ERROR" };
      isBusy = true;
      await sleep(GAP_MS / 6);
      isBusy = false;
    }
    const before = shown();
    const code = await (action === "bet" ? bet(token, gameMode, data) : close(token, action, data));
    return { code, balance: has("tells the balance before") ? before : shown() };
  }

  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const reply = await answer(body, request.headers["x-request-sign"]);
    if (typeof reply === "number") return response.writeHead(reply).end(`<p>${encodeURIComponent(body)}</p>`);
    if (has("tells all")) reply.message = `${JSON.parse(body).token} and ${SECRET}\u001b[2J\u009b`;
    response.end(JSON.stringify(reply).replaceAll("/", "\\/"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  wallet.url = `http://127.0.0.1:${server.address().port}/wallet`;
  wallet.stop = () => server.close().closeAllConnections();
  test.after(wallet.stop);
  return wallet;
}
