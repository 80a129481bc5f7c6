// Wins and refunds that the operator's wallet has yet to accept. Our own wallet pays in the round's commit, and has none.

import { api } from "../shared/api.js";
import { coalesce } from "../shared/coalesce.js";
import { h } from "../shared/dom.js";
import { formatMoney } from "../shared/money.js";
import { t } from "../shared/text.js";
import { badge, notice } from "../shared/widgets.js";

/** @typedef {number | string} Subject a round's id, or a game's id for any of its rounds */

const GAP_MS = 250;
const POLL_MS = { first: 500, longest: 10_000 };
/** A payment this young is on its ordinary way, and no cause for a banner. */
const USUAL_MS = 3000;

export const pendingBadge = () => badge(t("payment.badge"), "warn");

export class Payments {
  #shell;
  #onChange;
  /** @type {Set<Subject>} */
  #listed = new Set();
  /** @type {Set<Subject>} won since the server was last asked */
  #unchecked = new Set();
  /** @type {string | null} */
  #overdueTotal = null;
  #pollMs = POLL_MS.first;
  #timer = 0;

  /**
   * @param {import("./shell.js").Shell} shell
   * @param {() => void} onChange
   */
  constructor(shell, onChange) {
    this.#shell = shell;
    this.#onChange = onChange;
  }

  /**
   * A win counts as pending from now until the server says otherwise. Resolves once it has been asked.
   * @param {Subject} subject
   */
  expect(subject) {
    if (this.#shell.isOnOperatorWallet) this.#unchecked.add(subject);
    this.#pollMs = POLL_MS.first;
    return this.refresh();
  }

  /** @param {Subject} subject */
  isPending(subject) {
    return this.#listed.has(subject) || this.#unchecked.has(subject);
  }

  /** The balance has moved, as it does when a payment is accepted. */
  markStale() {
    if (this.#listed.size > 0) this.refresh();
  }

  notice() {
    if (!this.#overdueTotal) return null;
    const owed = h("strong", {}, t("payment.pending", { amount: formatMoney(this.#overdueTotal, this.#shell.currency) }));
    return notice("warn", owed, " ", t("payment.sentAgain"));
  }

  async refresh() {
    if (this.#shell.isOnOperatorWallet) await this.#ask();
  }

  #ask = coalesce(async () => {
    const asked = [...this.#unchecked];
    /** @type {{total: string, serverTime: string, payments: {roundId: number, game: string, createdAt: string}[]} | null} */
    const reply = await api("/api/user/payments", { token: this.#shell.session?.token }).catch(() => null);
    if (reply) {
      const { total, serverTime, payments } = reply;
      for (const subject of asked) this.#unchecked.delete(subject);
      this.#listed = new Set(payments.flatMap(({ roundId, game }) => [roundId, game]));
      const isOverdue = payments.some(({ createdAt }) => Date.parse(serverTime) - Date.parse(createdAt) > USUAL_MS);
      this.#overdueTotal = isOverdue ? total : null;
      this.#onChange();
    }
    clearTimeout(this.#timer);
    if (reply && this.#listed.size === 0) return;
    this.#timer = setTimeout(() => this.refresh(), this.#pollMs);
    this.#pollMs = Math.min(this.#pollMs * 1.5, POLL_MS.longest);
  }, GAP_MS);
}
