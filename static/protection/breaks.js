// Taking a time-out, and excluding oneself.

import { confirmAction } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { formatDeadline, formatUntil } from "../shared/time.js";
import { toastError } from "../shared/toast.js";
import { button, field, notice } from "../shared/widgets.js";

/** @import { Limits, Save } from "./limits.js" */

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

const KINDS = [
  {
    name: /** @type {const} */ ("timeoutUntil"),
    label: "Time-out",
    action: "Take a time-out",
    lengths: { "1 hour": HOUR_MS, "24 hours": DAY_MS, "7 days": 7 * DAY_MS, "30 days": 30 * DAY_MS },
  },
  {
    name: /** @type {const} */ ("excludedUntil"),
    label: "Self-exclusion",
    action: "Exclude me",
    lengths: { "6 months": 184 * DAY_MS, "1 year": 366 * DAY_MS, "5 years": 1827 * DAY_MS },
  },
];

/** @param {Limits} limits */
export function runningBreak({ timeoutUntil, excludedUntil }) {
  const until = (excludedUntil ?? "") >= (timeoutUntil ?? "") ? excludedUntil : timeoutUntil;
  if (!until) return null;
  const state = until === excludedUntil ? "You are excluded from betting" : "You are on a time-out";
  return notice(
    "warn",
    h("strong", {}, `${state} ${formatUntil(until)}.`),
    " You can still finish an open round and withdraw your money.",
  );
}

/**
 * @param {Limits} limits
 * @param {Save} save
 */
export function breakForms(limits, save) {
  // This device's clock may be wrong, and a break of the wrong length could not be put right.
  const drawnAt = performance.now();
  const serverNow = () => Date.parse(limits.serverTime) + performance.now() - drawnAt;
  const rows = KINDS.map(({ name, label, action, lengths }) => {
    const options = Object.entries(lengths).map(([text, value]) => h("option", { value }, text));
    const select = h("select", { class: "input" }, options);
    /** @returns {Promise<void>} */
    const take = async () => {
      const until = new Date(serverNow() + Number(select.value)).toISOString();
      if (until <= (limits[name] ?? "")) return length.setError("You already have a longer one, which cannot be shortened.");
      const title = `${label} for ${select.selectedOptions[0].text}?`;
      const text = `You will not be able to bet in any game or currency until ${formatDeadline(until)}. You cannot undo or shorten this.`;
      if (await confirmAction({ title, text, action })) await save({ [name]: until }).catch(toastError);
    };
    const length = field(label, select, { wrapper: h("div", { class: "break-row" }, select, button({ onclick: take }, action)) });
    return length.element;
  });
  return h(
    "section",
    { class: "stack tight" },
    h("h3", {}, "Take a break"),
    h("p", { class: "muted small" }, "A break stops all betting at once, and cannot be shortened."),
    rows,
  );
}
