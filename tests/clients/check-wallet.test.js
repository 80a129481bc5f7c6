// `croupier check-wallet`, against the example casino and against wallets that each get one thing wrong.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { describe, test } from "node:test";
import { SECRET, startWallet, TOKEN } from "./faulty-wallet.js";

const BINARY = process.env.CROUPIER_BIN ?? "target/debug/croupier";
const RULES = 20;
const PUT_BACK = /^The balance is .*, as it was found\.$/m;
const NOT_PUT_BACK = /^THE BALANCE MAY NOT BE THE 100\.00 USD THAT WAS FOUND/m;

/** Whatever happens, it must print neither the secret nor a token. The promise has the `child`. */
function check(url, options = {}, environment = {}) {
  const given = Object.entries({ url, secret: SECRET, token: TOKEN, currency: "USD", "timeout-ms": "60000", ...options });
  const words = given.filter(([, value]) => value !== null).flatMap(([name, value]) => [`--${name}`, value]);
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(BINARY, ["check-wallet", ...words], { env: environment }, (_, out, errors) => resolve(out + errors));
  });
  const report = ended.then((text) => {
    assert.doesNotMatch(text, /of-the-wallet|of-the-player|renewed|panicked|[^\n\P{Cc}]/u);
    const named = (verdict) => [...text.matchAll(new RegExp(`^${verdict} (\\w+):`, "gm"))].map((match) => match[1]);
    return { text, code: child.exitCode, passed: named("PASS"), failed: named("FAIL") };
  });
  return Object.assign(report, { child });
}

function assertPasses({ text, code, passed }) {
  assert.deepEqual([code, passed.length], [0, RULES], text);
  assert.match(text, PUT_BACK);
}

test("the example casino passes, and says what is wrong with a secret, a token or a currency", async (t) => {
  const placeholder = await startWallet(t);
  placeholder.stop();
  const { url } = placeholder;
  const env = { PORT: new URL(url).port, CASINO_KEY: "unused", TEST_TOKEN: TOKEN, CROUPIER_WALLET__CALLBACK_SECRET: SECRET };
  const casino = spawn(process.execPath, ["docs/example-casino/casino.js"], { env, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => casino.kill());
  await once(casino.stdout, "data");

  const report = await check(url);
  assertPasses(report);
  assert.match(report.text, /^ {2}> \{"action":"bet",.*"amount":"0\.10".*\n {2}< HTTP 200 \{.*"balance":"99\.90"/m);
  assertPasses(await check(url, { secret: null }, { CROUPIER_WALLET__CALLBACK_SECRET: SECRET }));
  for (const [options, advice] of [
    [{ secret: "-another" }, /as it does to a wrong signature; check --secret/],
    [{ token: "-another" }, /does not know the token.*check --token/],
    [{ currency: "EUR" }, /seems to take the secret.*check that it takes EUR/],
    [{ url: `${url}s` }, /no code that counts; check --url/],
  ]) {
    const { text, code, failed } = await check(url, options);
    assert.deepEqual([code, failed], [1, ["init"]], text);
    assert.match(text, advice);
  }
  assert.equal((await (await fetch(new URL("/account?player=alice", url))).json()).balance, "100.00");
});

describe("a wallet that keeps the rules in its own way passes", { concurrency: 3 }, () => {
  for (const [quirks, options] of [
    [[]],
    [["does not find a bet", "answers 401", "has a game disabled"]],
    [["refuses a refresh", "numbers"]],
    [["renews tokens", "tells all"]],
    [["takes one call at a time"]],
    [["takes one call at a time", "does not find a bet"]],
    [["yen"], { currency: "jpy" }],
    [["yen"], { decimals: "0", game: "monopoly" }],
  ]) {
    test(quirks.join(", ") || "plainly", async (t) => {
      const wallet = await startWallet(t, ...quirks);
      assertPasses(await check(wallet.url, options));
      assert.deepEqual([wallet.balance, wallet.openBets()], [10_000, []]);
    });
  }
});

describe("a broken wallet fails the matching rule, and gets its balance back", { concurrency: 3 }, () => {
  const repeats = ["repeated_closing", "closing_id", "concurrent_repeats"];
  // A fault in the order of a bet and its rollback also shows in their race, if the rollback wins it.
  const race = "concurrent_rollback";
  for (const [fault, rules, mayAlsoFail] of [
    ["pays the stake for the result", ["round"]],
    ["refuses a loss", ["loss"]],
    ["tells the balance before", ["balance"]],
    ["refuses a tableId", ["games"]],
    ["refuses a free bet", ["free_bet"]],
    ["keeps a free bet's win", ["free_bet"]],
    ["checks no signature", ["signature"]],
    ["lets an unsigned call in", ["signature"]],
    ["checks no rollback's signature", ["signature"]],
    ["hashes its own JSON", ["raw_body"]],
    ["takes any token", ["unknown_token"]],
    ["allows an overdraft", ["funds"]],
    ["books a bet that it refuses", ["funds"]],
    ["books a bet twice", ["repeated_bet"]],
    ["refuses a repeated bet", ["repeated_bet"]],
    ["books a closing twice", repeats],
    ["keeps ids by action", ["closing_id"]],
    ["needs a live token", ["expired_token"]],
    ["forgets an early rollback", ["early_rollback"], race],
    ["refunds a bet that it never saw", ["early_rollback"], race],
    ["loses an update", ["concurrent_calls"]],
    ["stores an id late", ["concurrent_repeats"]],
    ["lets a rollback pass its bet", [race]],
    ["refuses a repeated closing", repeats],
  ]) {
    test(`it ${fault}`, async (t) => {
      const wallet = await startWallet(t, fault);
      const { text, code, failed } = await check(wallet.url);
      assert.deepEqual([code, failed.filter((rule) => rule !== mayAlsoFail), wallet.balance], [1, rules, 10_000], text);
      assert.match(text, PUT_BACK);
    });
  }

  test("it refuses a rollback", async (t) => {
    const wallet = await startWallet(t, "refuses a rollback");
    const { text, code, failed } = await check(wallet.url);
    assert.deepEqual([code, failed[0], wallet.balance, wallet.openBets()], [1, "rollback", 10_000, []], text);
  });

  test("its refresh ends the session", async (t) => {
    const wallet = await startWallet(t, "a refresh ends the session");
    const { text, code, failed } = await check(wallet.url);
    assert.deepEqual([code, failed, wallet.balance], [1, ["refresh"], 10_000], text);
    assert.match(text, /stopped with 18 not tried/);
  });
});

test("a wallet that goes down with a bet open is told of it", async (t) => {
  const wallet = await startWallet(t);
  wallet.onCall = () => wallet.openBets().length > 0 && 503;
  const { text, code } = await check(wallet.url);
  assert.deepEqual([code, wallet.balance], [1, 9990], text);
  assert.match(text.split("\n").find((line) => NOT_PUT_BACK.test(line)), new RegExp(wallet.openBets()[0]));
  assert.doesNotMatch(text, PUT_BACK);
});

test("a deposit during the check is left alone", async (t) => {
  const wallet = await startWallet(t);
  wallet.onCall = () => void (wallet.balance += wallet.calls.length === 8 ? 5000 : 0);
  const { text, code } = await check(wallet.url);
  assert.deepEqual([code, wallet.balance, wallet.openBets()], [1, 15_000, []], text);
  assert.match(text, NOT_PUT_BACK);
  assert.match(text, /it has changed by 50\.00 USD/);
});

test("Ctrl-C ends the rule in hand first", async (t) => {
  const wallet = await startWallet(t);
  const running = check(wallet.url);
  wallet.onCall = async ({ data }) => {
    if (data.result !== "0.00") return;
    running.child.kill("SIGINT");
    await once(running.child.stderr, "data");
  };
  const { text, code, passed } = await running;
  assert.deepEqual([code, passed.at(-1), wallet.balance, wallet.openBets()], [1, "loss", 10_000, []], text);
  assert.match(text, PUT_BACK);
});

test("a check that cannot begin says why, and sends no bet", async (t) => {
  for (const [quirk, options, cause] of [
    ["poor", {}, /has 0\.99 USD, and the check needs at least 1\.00 USD/],
    ["names no player", {}, /no userId/],
    ["answers in euros", {}, /not in USD/],
    ["answers 401", { secret: "another" }, /check --url and --secret/],
    ["stopped", {}, /cannot be reached; check --url.*refused/],
    ["silent", { "timeout-ms": "50" }, /cannot be reached.*within 50 ms/],
    ["", { currency: "ZZZ" }, /--currency: ZZZ is neither/],
    ["", { currency: "DEMO" }, /--currency: DEMO stays in Croupier/],
    ["", { url: "ftp://127.0.0.1/" }, /--url: it must be a URL/],
    ["", { secret: null }, /--secret: give/],
    ["", { token: " " }, /--token: it is empty/],
    ["", { game: "poker" }, /--game: it must be one of mines, /],
  ]) {
    const wallet = await startWallet(t, quirk);
    if (quirk === "stopped") wallet.stop();
    if (quirk === "silent") wallet.onCall = () => new Promise(() => {});
    const { text, code } = await check(wallet.url, options);
    assert.equal(code, 1, text);
    assert.match(text, cause);
    assert.deepEqual(wallet.calls.filter(({ action }) => action !== "init"), []);
  }
});
