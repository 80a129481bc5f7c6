// The form for a player's own loss limits, in the currency that they are playing in.

import { AmountField } from "../shared/amount-field.js";
import { ApiError } from "../shared/api.js";
import { confirmAction } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { formatMoney, toDecimal, toMinor } from "../shared/money.js";
import { formatDeadline } from "../shared/time.js";
import { toast, toastError } from "../shared/toast.js";
import { button, linkButton } from "../shared/widgets.js";

/** @import { Currency } from "../shared/money.js" */
/** @import { Limits, Save } from "./limits.js" */

const PERIODS = [
  { limit: "dailyLoss", label: "Daily limit", span: "24 hours" },
  { limit: "weeklyLoss", label: "Weekly limit", span: "7 days" },
  { limit: "monthlyLoss", label: "Monthly limit", span: "30 days" },
];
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
    for (const { limit, span, input, held, asked } of rows) {
      const wanted = input.isEmpty ? undefined : await input.read();
      if (wanted === null) return;
      if (wanted === asked) continue;
      change[limit] = wanted === undefined ? null : toDecimal(wanted, currency.decimals);
      if (wanted !== undefined && (held === undefined || wanted < held))
        stricter.push(`${formatMoney(wanted, currency)} in any ${span}`);
    }
    if (Object.keys(change).length === 0) return toast("Nothing has changed.");
    const text = `From now on you can lose at most ${stricter.join(", and ")}. What you have lost already counts. Raising or removing a limit takes 24 hours.`;
    if (stricter.length > 0 && !(await confirmAction({ title: "Set this limit?", text, action: "Set limit" }))) return;
    try {
      await save(change);
      toast("Your limits are saved.", "good");
    } catch (error) {
      const row = rows.find(({ limit }) => error instanceof ApiError && error.reply?.field === limit);
      if (row) row.input.setError(/** @type {ApiError} */ (error).message);
      else toastError(error);
    }
  }

  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h(
    "form",
    { class: "stack tight", novalidate: true, onsubmit },
    h("h3", {}, "Loss limits"),
    h(
      "p",
      { class: "muted small" },
      `The most ${currency.code} that you can lose across all games. A lower limit holds at once; raising or removing one takes 24 hours.`,
    ),
    rows.map((row) => row.element),
    button({ class: "primary", type: "submit" }, "Save limits"),
  );
}

/**
 * @param {(typeof PERIODS)[number]} period
 * @param {Limits} limits
 * @param {Currency} currency
 * @param {Save} save
 */
function limitRow({ limit, label, span }, { inForce, pending, byParty }, currency, save) {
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
  const input = new AmountField(label, { shortcuts: false });
  input.configure({ currency, min: 1n, max: LARGEST_MINOR });
  input.element.querySelector("input")?.setAttribute("placeholder", binding ? "None of your own" : "No limit");
  if (asked !== undefined) input.show(asked);

  const source = binding?.setBy === "player" ? "" : ", set by your casino";
  const left =
    binding && h("p", { class: "small" }, `${money(binding.remaining)} left of ${money(binding.amount)}${source}.`);
  const change =
    own &&
    waiting &&
    h(
      "p",
      { class: "small muted" },
      `${waiting.amount ? `Rises to ${money(waiting.amount)}` : "Ends"} on ${formatDeadline(waiting.effectiveAt)}. `,
      linkButton(`Keep ${money(own.amount)}`, () => save({ [limit]: own.amount }).catch(toastError)),
    );
  return { limit, span, input, held, asked, element: h("div", { class: "limit-row" }, input.element, left, change) };
}
