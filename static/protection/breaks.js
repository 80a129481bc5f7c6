// Taking a time-out, and excluding oneself.

import { confirmAction } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { wordsFor } from "../shared/refusal-words.js";
import { t } from "../shared/text.js";
import { DAY_MS, formatDeadline, formatDuration, HOUR_MS } from "../shared/time.js";
import { toastError } from "../shared/toast.js";
import { button, field, hint, notice } from "../shared/widgets.js";

/** @import { Limits, Save } from "./limits.js" */

const KINDS = /** @type {const} */ ([
  {
    name: "timeoutUntil",
    kind: "timeOut",
    lengths: [
      [1, "hour", HOUR_MS],
      [24, "hour", DAY_MS],
      [7, "day", 7 * DAY_MS],
      [30, "day", 30 * DAY_MS],
    ],
  },
  {
    name: "excludedUntil",
    kind: "exclusion",
    lengths: [
      [6, "month", 184 * DAY_MS],
      [1, "year", 366 * DAY_MS],
      [5, "year", 1827 * DAY_MS],
    ],
  },
]);

/** @param {Limits} limits */
export function runningBreak({ timeoutUntil, excludedUntil }) {
  const until = (excludedUntil ?? "") >= (timeoutUntil ?? "") ? excludedUntil : timeoutUntil;
  if (!until) return null;
  const state = wordsFor({ code: until === excludedUntil ? "excluded" : "time_out", values: { until } });
  return notice("warn", h("strong", {}, state), " ", t("break.canFinish"));
}

/**
 * @param {Limits} limits
 * @param {Save} save
 */
export function breakForms(limits, save) {
  // This device's clock may be wrong, and a break of the wrong length could not be put right.
  const drawnAt = performance.now();
  const serverNow = () => Date.parse(limits.serverTime) + performance.now() - drawnAt;
  const rows = KINDS.map(({ name, kind, lengths }) => {
    const [label, action] = [t(`break.name.${kind}`), t(`break.action.${kind}`)];
    const options = lengths.map(([count, unit, value]) => h("option", { value }, formatDuration(count, unit)));
    const select = h("select", { class: "input" }, options);
    /** @returns {Promise<void>} */
    const take = async () => {
      const until = new Date(serverNow() + Number(select.value)).toISOString();
      if (until <= (limits[name] ?? "")) return length.setError(t("break.haveLonger"));
      const title = t(`break.question.${kind}`, { length: select.selectedOptions[0].text });
      const text = t("break.warning", { until: formatDeadline(until) });
      if (await confirmAction({ title, text, action })) await save({ [name]: until }).catch(toastError);
    };
    const length = field(label, select, { wrapper: h("div", { class: "break-row" }, select, button({ onclick: take }, action)) });
    return length.element;
  });
  return h(
    "section",
    { class: "stack tight" },
    h("h3", {}, t("break.title")),
    hint(t("break.explained")),
    rows,
  );
}
