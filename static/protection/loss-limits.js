// The form for a player's own loss limits, in the currency that they are playing in.

import { AmountField } from "../shared/amount-field.js";
import { ApiError } from "../shared/api.js";
import { confirmAction } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { formatMoney, toDecimal, toMinor } from "../shared/money.js";
import { t } from "../shared/text.js";
import { formatDeadline } from "../shared/time.js";
import { messageOf, toast, toastError } from "../shared/toast.js";
import { button, hint, linkButton } from "../shared/widgets.js";

/** @import { Currency } from "../shared/money.js" */
/** @import { Limits, Save } from "./limits.js" */

const PERIODS = ["daily", "weekly", "monthly"];
const LARGEST_MINOR = 2n * 10n ** 18n;

/**
 * @param {Limits} limits
 * @param {Currency} currency
 * @param {Save} save
 */
export function lossLimitsForm(limits, currency, save) {
  const rows = PERIODS.map((period) => limitRow(period, limits, currency, save));

  async function submit() {
    /** @type {Record<string, string | null>} */
    const change = {};
    const stricter = [];
    for (const { limit, period, input, held, asked } of rows) {
      const wanted = input.isEmpty ? undefined : await input.read();
      if (wanted === null) return;
      if (wanted === asked) continue;
      change[limit] = wanted === undefined ? null : toDecimal(wanted, currency.decimals);
      if (wanted !== undefined && (held === undefined || wanted < held))
        stricter.push(t(`limits.atMost.${period}`, { amount: formatMoney(wanted, currency) }));
    }
    if (Object.keys(change).length === 0) return toast(t("limits.unchanged"));
    const text = [...stricter, t("limits.warning")].join(" ");
    const question = { title: t("limits.question"), text, action: t("limits.set") };
    if (stricter.length > 0 && !(await confirmAction(question))) return;
    try {
      await save(change);
      toast(t("limits.saved"), "good");
    } catch (error) {
      const row = rows.find(({ limit }) => error instanceof ApiError && error.reply?.field === limit);
      if (row) row.input.setError(messageOf(error));
      else toastError(error);
    }
  }

  return h(
    "form",
    { class: "stack tight", novalidate: true, onsubmit: submit },
    h("h3", {}, t("limits.heading")),
    hint(t("limits.explained", { currency: currency.code })),
    rows.map((row) => row.element),
    button({ class: "primary", type: "submit" }, t("limits.save")),
  );
}

/**
 * @param {string} period
 * @param {Limits} limits
 * @param {Currency} currency
 * @param {Save} save
 */
function limitRow(period, { inForce, pending, byParty }, currency, save) {
  const limit = `${period}Loss`;
  /** @param {{currency: string, limit: string}} row */
  const matches = (row) => row.currency === currency.code && row.limit === limit;
  const [binding, own, waiting] = [
    inForce.find(matches),
    byParty.filter(matches).find((row) => row.setBy === "player"),
    pending.filter(matches).find((row) => row.setBy === "player"),
  ];
  const money = (/** @type {string} */ amount) => formatMoney(amount, currency);
  // What holds, and what the player last asked for. Undefined is no limit.
  const [held, asked] = [own, waiting ?? own].map((row) =>
    row?.amount ? toMinor(row.amount, currency.decimals) : undefined,
  );
  const input = new AmountField(t(`limits.label.${period}`), { shortcuts: false });
  input.configure({ currency, min: 1n, max: LARGEST_MINOR });
  input.element.querySelector("input")?.setAttribute("placeholder", binding ? t("limits.noneOfYours") : t("limits.none"));
  if (asked !== undefined) input.show(asked);

  const figures = binding && { remaining: money(binding.remaining), amount: money(binding.amount) };
  const left =
    binding &&
    h("p", { class: "small" }, binding.setBy === "player" ? t("limits.leftOf", figures) : t("limits.leftOfCasinos", figures));
  const change =
    own &&
    waiting &&
    h(
      "p",
      { class: "small muted" },
      waiting.amount
        ? t("limits.rises", { amount: money(waiting.amount), date: formatDeadline(waiting.effectiveAt) })
        : t("limits.ends", { date: formatDeadline(waiting.effectiveAt) }),
      " ",
      linkButton(t("limits.keep", { amount: money(own.amount) }), () => save({ [limit]: own.amount }).catch(toastError)),
    );
  return { limit, period, input, held, asked, element: h("div", { class: "stack limit-row" }, input.element, left, change) };
}
