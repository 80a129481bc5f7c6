// What stops this player from betting at all: a break, a loss limit that is used up, or a currency that is turned off.

import { runningBreak } from "../protection/breaks.js";
import { api, ApiError } from "../shared/api.js";
import { coalesce } from "../shared/coalesce.js";
import { formatMoney, toMinor } from "../shared/money.js";
import { t } from "../shared/text.js";
import { notice } from "../shared/widgets.js";

/** @import { Limits } from "../protection/limits.js" */

const GAP_MS = 500;
/** A stop also begins and ends with no act of the player's. */
const POLL_MS = { stopped: 5000, free: 60_000 };

export class Restrictions {
  #shell;
  #onChange;
  /** @type {Limits | null} */
  #limits = null;
  #timer = 0;
  /** Whether a round is open whose stake may come back in a moment. Until it ends, no limit is called used up. */
  isInRound = () => false;
  #wasInRound = false;

  /**
   * @param {import("./shell.js").Shell} shell
   * @param {() => void} onChange
   */
  constructor(shell, onChange) {
    this.#shell = shell;
    this.#onChange = onChange;
  }

  /** Should it fail, what was known stays. The server refuses a bet either way. */
  refresh = coalesce(async () => {
    const shell = this.#shell;
    try {
      if (!this.#minBet) shell.site = await api("/api/site");
      const wasInRound = this.isInRound();
      const limits = await api("/api/user/limits", { token: shell.session?.token });
      this.#wasInRound = wasInRound;
      this.adopt(limits);
    } catch (error) {
      if (!(error instanceof ApiError)) console.error(error);
      this.#poll();
    }
  }, GAP_MS);

  /** @param {Limits} limits */
  adopt(limits) {
    this.#limits = limits;
    this.#poll();
    this.#onChange();
  }

  /** Money has moved, or a round has ended. */
  markStale() {
    if (this.#tightestLimit) this.refresh();
  }

  /** @param {{free?: boolean}} [bet] a free bet can lose nothing, so it passes a loss limit */
  forbid({ free = false } = {}) {
    const limits = this.#limits;
    if (!limits) return false;
    return Boolean(limits.timeoutUntil ?? limits.excludedUntil) || !this.#minBet || (!free && this.#isUsedUp);
  }

  /** The reason for a stop, if one holds. */
  notice() {
    if (!this.#limits || !this.forbid()) return null;
    const stop = this.#minBet ? this.limitNotice() : notice("warn", t("refusal.currency_disabled", { currency: this.#shell.currency.code }));
    return runningBreak(this.#limits) ?? stop;
  }

  /** What is left under the loss limit that is nearest, if there is one. */
  limitNotice() {
    const limit = this.#tightestLimit;
    if (!limit) return null;
    const [amount, remaining] = [limit.amount, limit.remaining].map((text) => formatMoney(text, this.#shell.currency));
    const period = limit.limit.replace("Loss", "");
    return this.#isUsedUp
      ? notice("warn", t(`limits.reached.${period}`, { amount }))
      : notice("info", t(`limits.left.${period}`, { amount, remaining }));
  }

  get #minBet() {
    return this.#shell.terms?.minBetAmount;
  }

  get #tightestLimit() {
    const own = this.#limits?.inForce.filter(({ currency }) => currency === this.#shell.currency.code);
    return own?.sort((a, b) => Number(this.#minor(a.remaining) - this.#minor(b.remaining)))[0];
  }

  get #isUsedUp() {
    const limit = this.#tightestLimit;
    if (!limit || this.#wasInRound) return false;
    return this.#minor(limit.remaining) < this.#minor(this.#minBet ?? "0");
  }

  /** @param {string} amount */
  #minor(amount) {
    return toMinor(amount, this.#shell.currency.decimals);
  }

  #poll() {
    clearTimeout(this.#timer);
    // A hidden page asks again when it is shown.
    this.#timer = setTimeout(() => document.hidden || this.refresh(), POLL_MS[this.forbid() ? "stopped" : "free"]);
  }
}
