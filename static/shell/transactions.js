import { openDialog } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { pageAddress } from "../shared/language.js";
import { formatAmount, formatChange, toMinor } from "../shared/money.js";
import { pagedList, pageQuery } from "../shared/paged-list.js";
import { hasText, t } from "../shared/text.js";
import { formatDateTime } from "../shared/time.js";
import { dataTable } from "../shared/widgets.js";
import { pendingBadge } from "./payments.js";

/** @typedef {{id: number, type: string, game: string | null, roundId: string | null, currency: string, amount: string, balanceAfter: string, pending: boolean, createdAt: string}} Transaction */

const OUTGOING = new Set(["bet_debit", "withdrawal", "adjustment_debit"]);

/** @param {import("./shell.js").Shell} shell */
export function showTransactions(shell) {
  /** @param {Transaction} row */
  const change = (row) => {
    const currency = shell.currencyOf(row.currency);
    const amount = toMinor(row.amount, currency.decimals) * (OUTGOING.has(row.type) ? -1n : 1n);
    return h("strong", { class: row.pending ? "muted" : amount > 0n && "gain" }, formatChange(amount, currency));
  };
  /** @type {(game: string, round: string | null) => Node | string} */
  const roundLink = (game, round) =>
    round
      ? h("a", { href: pageAddress(`/${game}`, { round }), title: t("transactions.showRound", { round }) }, shell.gameName(game))
      : shell.gameName(game);
  /** @param {Transaction} row */
  const describe = ({ type, game, roundId, pending, createdAt }) => [
    h("div", {}, hasText(`transactions.type.${type}`) ? t(`transactions.type.${type}`) : type, game && [" · ", roundLink(game, roundId)]),
    h("div", { class: "muted small" }, formatDateTime(createdAt)),
    pending && pendingBadge(),
  ];
  const list = pagedList(
    (limit, /** @type {Transaction | undefined} */ last) =>
      shell.api(`/api/user/transactions?${pageQuery(limit, last)}`),
    (rows) => [
      dataTable({
        label: t("transactions.table"),
        rows,
        empty: t("transactions.none"),
        columns: [
          { title: t("transactions.what"), cell: describe },
          { title: t("common.amount"), class: "number", cell: change },
          {
            title: t("common.balance"),
            class: "number",
            cell: ({ balanceAfter, currency }) =>
              balanceAfter === null ? "–" : formatAmount(balanceAfter, shell.currencyOf(currency).decimals),
          },
        ],
      }),
    ],
  );
  openDialog({ title: t("transactions.title"), shape: "wide", content: list });
}
