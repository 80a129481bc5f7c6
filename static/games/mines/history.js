import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { formatAmount, formatMoney, sum, toMinor } from "../../shared/money.js";
import { pagedList } from "../../shared/paged-list.js";
import { proofLink } from "../../shared/proof.js";
import { formatDateTime } from "../../shared/time.js";
import { dataTable, stats } from "../../shared/widgets.js";
import { pendingBadge } from "../../shell/payments.js";
import { formatMultiplier } from "./types.js";

/** @import { HistoryRow } from "./types.js" */

/**
 * @param {import("./types.js").LoadHistory} load
 * @param {import("../../shell/shell.js").Shell} shell
 * @param {import("./checks.js").Checks} checks
 */
export function showHistory(load, { currency, payments }, checks) {
  const minor = (/** @type {import("../../shared/money.js").Decimal} */ amount) => toMinor(amount, currency.decimals);
  const paid = (/** @type {HistoryRow} */ row) => (row.bonusId ? 0n : minor(row.betAmount));

  /** @param {HistoryRow} row */
  const win = (row) => {
    const isPending = payments.isPending(row.gameId);
    if (row.status === "refunded") return h("span", { class: "badge" }, isPending ? "Refund pending" : "Refunded");
    if (isPending) return [h("div", { class: "muted" }, formatAmount(row.win, currency.decimals)), pendingBadge()];
    return h(
      "strong",
      { class: minor(row.win) > paid(row) ? "gain" : "muted" },
      formatAmount(row.win, currency.decimals),
    );
  };

  /**
   * @param {HistoryRow[]} rows
   * @param {boolean} hasMore
   */
  const render = (rows, hasMore) => {
    const played = rows.filter((row) => row.status !== "refunded");
    return [
      hasMore && h("p", { class: "muted small" }, `These figures cover only your last ${rows.length} rounds.`),
      stats([
        [hasMore ? "Rounds shown" : "Rounds", rows.length],
        [hasMore ? "Bets in them" : "Total bets", formatMoney(sum(played.map(paid)), currency)],
        [hasMore ? "Winnings in them" : "Total winnings", formatMoney(sum(played.map((row) => minor(row.win))), currency)],
      ]),
      dataTable({
        label: "Rounds",
        rows,
        empty: "Your finished rounds will appear here.",
        columns: [
          { title: "When", cell: (row) => h("span", { class: "muted small" }, formatDateTime(row.createdAt)) },
          { title: "Bombs", class: "number optional", cell: (row) => row.minesCount },
          {
            title: "Bet",
            class: "number",
            cell: (row) => (row.bonusId ? "Free" : formatAmount(row.betAmount, currency.decimals)),
          },
          { title: "Multiplier", class: "number optional", cell: (row) => formatMultiplier(row.coeff) },
          { title: "Win", class: "number", cell: win },
          { title: "Check", class: "number", cell: (row) => proofLink(checks.check(row), `Check round ${row.gameId}`) },
        ],
      }),
    ];
  };

  const list = pagedList(
    (limit, /** @type {HistoryRow | undefined} */ last) =>
      load({ limit, before: last?.gameId }).finally(() => payments.refresh()),
    render,
  );
  openDialog({ title: "My bet history", shape: "wide", content: list });
}
