import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { formatAmount, formatMoney, sum, toMinor } from "../../shared/money.js";
import { pagedList } from "../../shared/paged-list.js";
import { proofLink } from "../../shared/proof.js";
import { formatNumber, t } from "../../shared/text.js";
import { formatDateTime } from "../../shared/time.js";
import { badge, dataTable, hint, stats } from "../../shared/widgets.js";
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
    if (row.status === "refunded")
      return badge(isPending ? t("mines.history.refundPending") : t("mines.refunded"));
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
      hasMore && hint(t("mines.history.partial", { count: rows.length })),
      stats([
        [hasMore ? t("mines.history.roundsShown") : t("mines.history.rounds"), formatNumber(rows.length)],
        [hasMore ? t("mines.history.betsShown") : t("mines.history.bets"), formatMoney(sum(played.map(paid)), currency)],
        [
          hasMore ? t("mines.history.winningsShown") : t("mines.history.winnings"),
          formatMoney(sum(played.map((row) => minor(row.win))), currency),
        ],
      ]),
      dataTable({
        label: t("mines.history.rounds"),
        rows,
        empty: t("mines.history.empty"),
        columns: [
          { title: t("mines.history.when"), cell: (row) => h("span", { class: "muted small" }, formatDateTime(row.createdAt)) },
          { title: t("mines.bombs"), class: "number optional", cell: (row) => row.minesCount },
          {
            title: t("mines.bet"),
            class: "number",
            cell: (row) => (row.bonusId ? t("mines.history.free") : formatAmount(row.betAmount, currency.decimals)),
          },
          { title: t("mines.multiplier"), class: "number optional", cell: (row) => formatMultiplier(row.coeff) },
          { title: t("mines.win"), class: "number", cell: win },
          {
            title: t("mines.history.check"),
            class: "number",
            cell: (row) => proofLink(checks.check(row), t("mines.check.round", { id: String(row.gameId) })),
          },
        ],
      }),
    ];
  };

  const list = pagedList(
    (limit, /** @type {HistoryRow | undefined} */ last) =>
      load({ limit, before: last?.gameId }).finally(() => payments.refresh()),
    render,
  );
  openDialog({ title: t("mines.history.title"), shape: "wide", content: list });
}
