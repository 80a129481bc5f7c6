// The player's bets at one table. All those of a period in play are kept, however many, so that its totals are whole.

import { coalesce } from "../../shared/coalesce.js";
import { byId, fill } from "../../shared/dom.js";
import { formatMoney, sum, toMinor } from "../../shared/money.js";
import { pageQuery } from "../../shared/paged-list.js";
import { t } from "../../shared/text.js";
import { toast } from "../../shared/toast.js";
import { renderBets } from "./lists.js";

/** @import { Bet } from "./types.js" */

const ROWS_SHOWN = 50;
const LARGEST_PAGE = 500;
const LOAD_GAP_MS = 1000;
const DRAW_GAP_MS = 100;

/**
 * The player's bets at a table, newest first, read back a page at a time for as long as more are needed.
 * @param {import("../../shell/shell.js").Shell} shell
 * @param {string} table
 * @param {(oldest: Bet, bets: Bet[]) => boolean} needsMore
 */
export async function readBets(shell, table, needsMore) {
  /** @type {Bet[]} */
  const bets = [];
  for (let limit = ROWS_SHOWN; ; limit = LARGEST_PAGE) {
    /** @type {Bet[]} */
    const page = await shell.api(`/api/game/bet/history?table=${table}&${pageQuery(limit, bets[bets.length - 1])}`);
    bets.push(...page);
    if (page.length < limit || !needsMore(page[page.length - 1], bets)) return bets;
  }
}

export class MyBets {
  #shell;
  #table;
  #onOpen;
  /** Only the table on the screen draws its bets. */
  isShown = true;
  /** @type {Map<number, Bet>} */
  #bets = new Map();
  /** @type {Set<string>} the periods whose result the player has yet to be told */
  #awaited = new Set();
  /** Every bet up to this one was loaded, and had been settled. */
  #settledUpTo = 0;

  /**
   * @param {import("../../shell/shell.js").Shell} shell
   * @param {string} table
   * @param {(bet: Bet) => void} onOpen
   */
  constructor(shell, table, onOpen) {
    this.#shell = shell;
    this.#table = table;
    this.#onOpen = onOpen;
    shell.onChange(this.#draw);
  }

  /** Fetches what is new or may have changed, wherever it was placed. */
  load = coalesce(async () => {
    const loaded = await readBets(this.#shell, this.#table, (last, bets) => {
      const isInPlay = bets.some(({ status, periodId }) => status === "pending" && periodId === last.periodId);
      return last.id > this.#settledUpTo && (isInPlay || this.#awaited.has(last.periodId));
    });
    const oldestOpen = loaded.filter((bet) => bet.status === "pending").pop();
    this.#settledUpTo = loaded.find((bet) => !oldestOpen || bet.id < oldestOpen.id)?.id ?? this.#settledUpTo;
    this.add(loaded);
  }, LOAD_GAP_MS);

  /** @param {Bet[]} bets */
  add(bets) {
    for (const bet of bets) {
      const before = this.#bets.get(bet.id);
      // A slow reply must not turn a settled bet back into a pending one.
      if (before && before.status !== "pending") continue;
      this.#bets.set(bet.id, bet);
      this.#tellSite(bet, before);
      if (bet.status === "pending") this.#awaited.add(bet.periodId);
      else if (before && bet.status !== "lost") this.#shell.payments.expect(bet.id);
    }
    this.#draw();
  }

  /**
   * Each bet is a round of its own, as it is to the operator's wallet.
   * @param {Bet} bet
   * @param {Bet} [before] as it was last known, while in play
   */
  #tellSite({ id: roundId, status, amount, winAmount, currency }, before) {
    const { code, decimals } = this.#shell.currency;
    if (currency !== code) return;
    if (!before && status === "pending") this.#shell.roundStarted({ roundId, amount: toMinor(amount, decimals) });
    const payout = toMinor(status === "refunded" ? amount : (winAmount ?? "0"), decimals);
    if (before && status !== "pending") this.#shell.roundEnded({ roundId, payout });
  }

  /** A period's bets are settled a message at a time, and there may be thousands. */
  #draw = coalesce(async () => {
    if (!this.isShown) return;
    const { currency } = this.#shell;
    const all = [...this.#bets.values()].sort((a, b) => b.id - a.id);
    const own = all.filter((bet) => bet.currency === currency.code);
    const open = own.filter((bet) => bet.status === "pending");
    for (const bet of all.slice(ROWS_SHOWN)) if (!this.#awaited.has(bet.periodId)) this.#bets.delete(bet.id);
    for (const periodId of this.#awaited) {
      if (all.some((bet) => bet.periodId === periodId && bet.status === "pending")) continue;
      this.#awaited.delete(periodId);
      this.#announce(own.filter((bet) => bet.periodId === periodId));
    }
    renderBets(all.slice(0, ROWS_SHOWN), this.#shell, this.#onOpen);
    const riding = { amount: formatMoney(this.#total(open, "amount"), currency), count: open.length };
    const words = open.length > ROWS_SHOWN ? t("color.bets.inPlayCount", riding) : t("color.bets.inPlay", riding);
    fill(byId("riding"), open.length > 0 && words);
  }, DRAW_GAP_MS);

  /** @param {Bet[]} bets all of one period, settled */
  async #announce(bets) {
    if (bets.length === 0) return;
    const { currency, payments } = this.#shell;
    const played = bets.filter((bet) => bet.status !== "refunded");
    if (played.length === 0) return toast(t("color.result.calledOff"), "warn");
    const [staked, won] = [this.#total(played, "amount"), this.#total(played, "winAmount")];
    if (won === 0n) return toast(t("color.result.lost"));
    const [stake, amount] = [staked, won].map((minor) => formatMoney(minor, currency));
    await payments.refresh();
    if (played.some((bet) => payments.isPending(bet.id))) toast(t("color.result.pending", { amount }), "warn");
    else if (won > staked) toast(t("color.result.won", { amount }), "good");
    else toast(t("color.result.partly", { stake, amount }));
  }

  /**
   * @param {Bet[]} bets
   * @param {"amount" | "winAmount"} field
   */
  #total(bets, field) {
    return sum(bets.map((bet) => toMinor(bet[field] ?? "0", this.#shell.currency.decimals)));
  }
}
