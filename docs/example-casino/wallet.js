// The casino's wallet, in US dollars and in memory. A real one does each call in one database transaction.

import { createHmac, timingSafeEqual } from "node:crypto";

/**
 * @typedef {object} Movement
 * @property {string} user_id
 * @property {string} currency
 * @property {string} amount
 * @property {string} transactionId
 * @property {string} debitId in `withdraw` and `rollback`
 * @property {string} result in `withdraw`
 */

/** @param {string} text an amount with two decimals, as Croupier writes dollars */
export const toCents = (text) => BigInt(text.replace(".", ""));

/** @param {bigint} cents */
export const toText = (cents) => `${cents / 100n}.${String(cents % 100n).padStart(2, "0")}`;

export class Wallet {
  #balances;
  /** @type {Map<string, string>} whose each token is */
  #sessions = new Map();
  /** @type {Map<string, "open" | "closed" | "barred">} by the bet's `transactionId` */
  #bets = new Map();

  /** @param {Record<string, bigint>} balances */
  constructor(balances) {
    this.#balances = new Map(Object.entries(balances));
  }

  /** @param {string} user */
  balance(user) {
    return this.#balances.get(user) ?? 0n;
  }

  /**
   * @param {string} user
   * @param {bigint} cents
   */
  add(user, cents) {
    this.#balances.set(user, this.balance(user) + cents);
  }

  /**
   * @param {string} token
   * @param {string} user
   */
  openSession(token, user) {
    this.#sessions.set(token, user);
  }

  /**
   * Answers one callback.
   * @param {Buffer} body the bytes as they came, which is what the signature covers
   * @param {string} signature
   * @param {string} secret
   */
  answer(body, signature, secret) {
    const [expected, given] = [createHmac("sha256", secret).update(body).digest(), Buffer.from(signature, "hex")];
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      return { code: "CHECKS_FAIL", message: "The signature is wrong" };
    }

    const { action, token, data } = JSON.parse(body.toString());
    if (data.currency !== "USD") return { code: "CHECKS_FAIL", message: "This casino has only USD" };
    const user = this.#sessions.get(token);
    if (action === "init") {
      if (!user) return { code: "INVALID_TOKEN" };
      return { code: "OK", userId: user, nickname: user, currency: "USD", balance: toText(this.balance(user)) };
    }
    // Only a bet needs a live session: a round must be paid however long it took.
    if (action === "bet" && user !== data.user_id) return { code: "INVALID_TOKEN" };
    const code = action === "bet" ? this.#debit(data) : this.#close(action, data);
    return { code, balance: toText(this.balance(data.user_id)) };
  }

  /** @param {Movement} bet */
  #debit({ user_id: user, amount, transactionId }) {
    if (this.#bets.has(transactionId)) return this.#bets.get(transactionId) === "barred" ? "CHECKS_FAIL" : "OK";
    if (this.balance(user) < toCents(amount)) return "INSUFFICIENT_FUNDS";
    this.#bets.set(transactionId, "open");
    this.add(user, -toCents(amount));
    return "OK";
  }

  /**
   * A repeat moves nothing and is `OK`. So is a rollback that has overtaken its bet, which is then refused.
   * @param {"withdraw" | "rollback"} action
   * @param {Movement} closing
   */
  #close(action, { user_id: user, amount, result, debitId }) {
    const state = this.#bets.get(debitId);
    if (!state && action === "withdraw") return "DEBIT_TRANSACTION_NOT_FOUND";
    if (!state) this.#bets.set(debitId, "barred");
    if (state === "open") {
      this.add(user, toCents(action === "withdraw" ? result : amount));
      this.#bets.set(debitId, "closed");
    }
    return "OK";
  }
}
