// One sitting at the games: how long it has lasted and what it has come to. The server keeps it, for all the
// player's devices together, and the page counts on between two of its answers.

import { toMinor } from "../shared/money.js";

/** A longer gap between two ticks was time away, not play. */
const LONGEST_TICK_MS = 5000;

/**
 * @typedef {{amount: bigint, currency: import("../shared/money.js").Currency}} Result
 *
 * @typedef {object} Kept as the server has it
 * @property {string} startedAt
 * @property {number} playedMs
 * @property {number} checkedMs `playedMs` when the last reality check was answered
 * @property {{currency: string, decimals: number, netResult: string}[]} results
 */

export class Sitting {
  /** @type {{startedAt?: string, playedMs: number, checkedMs: number}} */
  count = { playedMs: 0, checkedMs: 0 };
  /** @type {Result[] | null} each currency that is not even; null while unknown */
  results = null;
  #tickedAt = Date.now();

  tick() {
    const now = Date.now();
    this.count.playedMs += Math.max(0, Math.min(now - this.#tickedAt, LONGEST_TICK_MS));
    this.#tickedAt = now;
  }

  get uncheckedMs() {
    return this.count.playedMs - this.count.checkedMs;
  }

  acknowledge() {
    this.count.checkedMs = this.count.playedMs;
  }

  /** @param {Kept} kept */
  adopt({ startedAt, playedMs, checkedMs, results }) {
    this.tick();
    const own = startedAt === this.count.startedAt ? this.count : { playedMs: 0, checkedMs: 0 };
    this.count = { startedAt, playedMs: Math.max(playedMs, own.playedMs), checkedMs: Math.max(checkedMs, own.checkedMs) };
    this.results = results.map(({ currency: code, decimals, netResult }) => ({
      amount: toMinor(netResult, decimals),
      currency: { code, decimals },
    }));
  }
}
