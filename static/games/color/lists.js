// The player's bets and the recent periods.

import { byId, fill, h } from "../../shared/dom.js";
import { formatAmount, formatMoney, formatShort } from "../../shared/money.js";
import { dataTable } from "../../shared/widgets.js";
import { pendingBadge } from "../../shell/payments.js";
import { verifyLink } from "../../verify/link.js";
import { COLOR_NAMES, COLORS, colorLabel } from "./types.js";

/** @import { Decimal } from "../../shared/money.js" */
/** @import { Bet, Period } from "./types.js" */

/** @param {Period} period */
const totalsOf = (period) => ({
  green: period.totalGreenBets,
  purple: period.totalPurpleBets,
  red: period.totalRedBets,
});

/** @param {string} periodId the date, then the period's number in that day */
const shortId = (periodId) =>
  h("span", { title: periodId }, h("span", { class: "optional muted" }, periodId.slice(0, 8)), periodId.slice(8));

/**
 * @param {Bet[]} bets
 * @param {import("../../shell/shell.js").Shell} shell
 */
export function renderBets(bets, shell) {
  /** @type {(amount: Decimal, code: string) => string} a currency other than the player's present one is named */
  const money = (amount, code) =>
    code === shell.currency.code ? formatAmount(amount, shell.currency.decimals) : formatMoney(amount, shell.currencyOf(code));
  /** @param {Bet} bet */
  const outcome = ({ id, status, amount, winAmount, currency }) => {
    if (shell.payments.isPending(id))
      return [h("div", { class: "muted" }, money(winAmount ?? amount, currency)), pendingBadge()];
    if (status === "won") return h("span", { class: "badge good" }, `Won ${money(winAmount ?? "0", currency)}`);
    return h(
      "span",
      { class: `badge ${status === "pending" ? "warn" : ""}` },
      { pending: "Pending", lost: "Lost", refunded: "Refunded" }[status],
    );
  };
  const table = dataTable({
    label: "My bets",
    rows: bets,
    empty: "Your bets will appear here.",
    columns: [
      { title: "Period", cell: (bet) => shortId(bet.periodId) },
      { title: "Color", cell: (bet) => colorLabel(bet.color) },
      { title: "Bet", class: "number", cell: (bet) => money(bet.amount, bet.currency) },
      { title: "Result", class: "number", cell: outcome },
    ],
  });
  replaceList("bets", table);
}

/** @param {Period[]} periods */
export function renderPeriods(periods) {
  /** @param {Period} period */
  const check = (period) => {
    const { periodId, serverSeed, hashedServerSeed: hash, drawMode, winningColor: reported } = period;
    if (!serverSeed || !reported) return null;
    return verifyLink(
      "color",
      { serverSeed, hash, periodId, drawMode, ...totalsOf(period), reported },
      `Check period ${periodId}`,
    );
  };
  const table = dataTable({
    label: "Recent periods",
    rows: periods,
    empty: "The first result is on its way.",
    columns: [
      { title: "Period", cell: (period) => shortId(period.periodId) },
      { title: "Winner", cell: (period) => (period.winningColor ? colorLabel(period.winningColor) : "Void") },
      ...COLORS.map((color) => ({
        title: COLOR_NAMES[color],
        class: "number optional",
        cell: (/** @type {Period} */ period) =>
          h("span", { class: "muted" }, formatShort(totalsOf(period)[color], period.decimals)),
      })),
      { title: "Check", class: "number", cell: check },
    ],
  });
  replaceList("periods", table);
}

/**
 * Keeps the place of someone who is reading further down.
 * @param {string} id
 * @param {HTMLElement} table
 */
function replaceList(id, table) {
  const scrollTop = byId(id).firstElementChild?.scrollTop ?? 0;
  fill(byId(id), table);
  table.scrollTop = scrollTop;
}
