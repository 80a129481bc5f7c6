// The player's bets and the recent periods.

import { byId, fill, h } from "../../shared/dom.js";
import { formatAmount, formatMoney, formatShort } from "../../shared/money.js";
import { proofLink } from "../../shared/proof.js";
import { t } from "../../shared/text.js";
import { badge, dataTable } from "../../shared/widgets.js";
import { pendingBadge } from "../../shell/payments.js";
import { COLORS, colorLabel, colorName, totalsOf } from "./types.js";

/** @import { Decimal } from "../../shared/money.js" */
/** @import { Bet, Period } from "./types.js" */

/**
 * @param {string} periodId the date, then the period's number in that day
 * @param {() => void} onclick
 */
const periodButton = (periodId, onclick) =>
  h(
    "button",
    { type: "button", class: "link", dir: "ltr", "aria-label": t("color.period", { id: periodId }), "data-key": periodId, onclick },
    h("span", { class: "optional" }, periodId.slice(0, 8)),
    periodId.slice(8),
  );

/**
 * @param {Bet[]} bets
 * @param {import("../../shell/shell.js").Shell} shell
 * @param {(bet: Bet) => void} onOpen
 */
export function renderBets(bets, shell, onOpen) {
  /** @type {(amount: Decimal, code: string) => string} a currency other than the player's present one is named */
  const money = (amount, code) =>
    code === shell.currency.code ? formatAmount(amount, shell.currency.decimals) : formatMoney(amount, shell.currencyOf(code));
  /** @param {Bet} bet */
  const outcome = ({ id, status, amount, winAmount, currency }) => {
    if (shell.payments.isPending(id))
      return [h("div", { class: "muted" }, money(winAmount ?? amount, currency)), pendingBadge()];
    const tone = /** @type {const} */ ({ won: "good", pending: "warn", lost: "", refunded: "" })[status];
    return badge(t(`color.status.${status}`, { amount: money(winAmount ?? "0", currency) }), tone);
  };
  const table = dataTable({
    label: t("color.bets.title"),
    rows: bets,
    empty: t("color.bets.empty"),
    columns: [
      { title: t("color.column.period"), cell: (bet) => periodButton(bet.periodId, () => onOpen(bet)) },
      { title: t("color.column.color"), cell: (bet) => colorLabel(bet.color) },
      { title: t("color.column.bet"), class: "number", cell: (bet) => money(bet.amount, bet.currency) },
      { title: t("color.column.result"), class: "number", cell: outcome },
    ],
  });
  replaceList("bets", table);
}

/**
 * @param {Period[]} periods
 * @param {import("./checks.js").Checks} checks
 * @param {(period: Period) => void} onOpen
 */
export function renderPeriods(periods, checks, onOpen) {
  /** @param {Period} period */
  const check = (period) => {
    const proof = checks.check(period);
    return proof && proofLink(proof, t("color.check.period", { id: period.periodId }));
  };
  const table = dataTable({
    label: t("color.periods.title"),
    rows: periods,
    empty: t("color.periods.empty"),
    columns: [
      { title: t("color.column.period"), cell: (period) => periodButton(period.periodId, () => onOpen(period)) },
      {
        title: t("color.column.winner"),
        cell: (period) => (period.winningColor ? colorLabel(period.winningColor) : t("color.periods.void")),
      },
      ...COLORS.map((color) => ({
        title: colorName(color),
        class: "number optional",
        cell: (/** @type {Period} */ period) =>
          h("span", { class: "muted" }, formatShort(totalsOf(period)[color], period.decimals)),
      })),
      { title: t("color.column.check"), class: "number", cell: check },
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
  const focused = byId(id).querySelector(":focus")?.getAttribute("data-key");
  fill(byId(id), table);
  [...table.querySelectorAll("button")].find(({ dataset }) => dataset.key === focused)?.focus({ preventScroll: true });
  table.scrollTop = scrollTop;
}
