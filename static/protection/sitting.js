// One sitting at the games: how long it has lasted and what it has come to. The browser keeps it, so it
// carries on through reloads, other games and other tabs.

import { toMinor } from "../shared/money.js";
import { browserStore } from "../shared/storage.js";

/** This long away from every game begins a new sitting. */
const AWAY_MS = 30 * 60_000;
/** A longer gap between two ticks was time away, not play. */
const LONGEST_TICK_MS = 5000;

/**
 * @typedef {object} Stored
 * @property {number} playedMs
 * @property {number} seenAt by this device's clock
 * @property {number} checkedAtMs `playedMs` at the last reality check
 * @property {Record<string, string>} openingResults each currency's lifetime net result when the sitting began
 */

export class Sitting {
  #key;

  /** @param {string} userId */
  constructor(userId) {
    this.#key = `sitting.${userId}`;
  }

  /** Counts the time since the last tick of any tab. Returns whether that began a new sitting. */
  tick() {
    const stored = this.#read();
    const now = Date.now();
    const isNew = now - stored.seenAt > AWAY_MS;
    const playedMs = stored.playedMs + Math.max(0, Math.min(now - stored.seenAt, LONGEST_TICK_MS));
    browserStore.set(this.#key, { ...(isNew ? fresh() : { ...stored, playedMs }), seenAt: now });
    return isNew;
  }

  get playedMs() {
    return this.#read().playedMs;
  }

  get uncheckedMs() {
    const { playedMs, checkedAtMs } = this.#read();
    return playedMs - checkedAtMs;
  }

  acknowledge() {
    const stored = this.#read();
    browserStore.set(this.#key, { ...stored, checkedAtMs: stored.playedMs });
  }

  /**
   * The sitting's part of a lifetime net result.
   * @param {string} lifetime
   * @param {import("../shared/money.js").Currency} currency
   */
  netResult(lifetime, { code, decimals }) {
    const stored = this.#read();
    const opening = (stored.openingResults[code] ??= lifetime);
    browserStore.set(this.#key, stored);
    return toMinor(lifetime, decimals) - toMinor(opening, decimals);
  }

  /** @returns {Stored} */
  #read() {
    return browserStore.get(this.#key) ?? fresh();
  }
}

/** @returns {Stored} */
const fresh = () => ({ playedMs: 0, seenAt: 0, checkedAtMs: 0, openingResults: {} });
