// The countries whose players are kept out.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { button, hint, notice } from "../../shared/widgets.js";
import { editing } from "../kit/edits.js";
import { countryName } from "../kit/format.js";
import { changeDialog, refusal } from "../kit/forms.js";
import { card, chips } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";

const EFFECT = "Players there cannot sign in or stake real money. Open rounds finish, and withdrawals work.";
const NAMED_ON_BUTTON = 4;

/** @param {string} text */
const codesIn = (text) => [...new Set(text.toUpperCase().split(/[\s,;]+/).filter(Boolean))];
/** @param {string} word */
const isCode = (word) => /^[A-Z]{2}$/.test(word);
/** @param {string[]} codes */
const labels = (codes) =>
  codes.map((code) => `${isCode(code) ? countryName(code) : "Not a code"} (${code})`).sort((a, b) => a.localeCompare(b));

/**
 * Such as "Keep out France and let in Malta".
 * @param {string[]} before
 * @param {string[]} after
 */
function changeWords(before, after) {
  if (!after.every(isCode)) return "Save";
  /** @type {(verb: string, codes: string[]) => string | false} */
  const clause = (verb, codes) =>
    codes.length > 0 && `${verb} ${codes.length > NAMED_ON_BUTTON ? `${codes.length} countries` : codes.map(countryName).join(", ")}`;
  const added = clause("Keep out", after.filter((code) => !before.includes(code)));
  const removed = clause(added ? "let in" : "Let in", before.filter((code) => !after.includes(code)));
  return [added, removed].filter(Boolean).join(" and ") || "Save";
}

/** @param {string[]} denied */
function edit(denied) {
  // After a conflict, the button names the change from the newer list.
  let saved = denied;
  const named = h("div", {}, chips("Countries typed", labels(denied)));
  const { oninput, ...rest } = editing({
    fields: [{ name: "denied", label: "Country codes", lines: 3, optional: true, hint: "Two letters each, such as US FR GB." }],
    shown: { denied },
    read: async () => {
      const now = await admin("countries");
      saved = now.denied;
      return now;
    },
    save: async (typed, rest) => {
      const codes = codesIn(typed.denied);
      const wrong = codes.find((code) => !isCode(code));
      if (wrong) throw refusal("denied", `“${wrong}” is not a two-letter code.`);
      await admin("countries", { method: "PUT", body: { denied: codes, ...rest } });
    },
  });
  changeDialog({
    title: "Countries kept out",
    text: h("div", { class: "stack tight" }, h("p", {}, EFFECT), named),
    action: (values) => changeWords(saved, codesIn(values.denied)),
    done: "Saved. It holds at once.",
    oninput(values) {
      oninput?.(values);
      named.replaceChildren(chips("Countries typed", labels(codesIn(values.denied))));
    },
    ...rest,
  });
}

/** @param {{denied: string[], warning: string | null}} list */
export const countries = ({ denied, warning }) =>
  card(
    "Countries",
    may("configure") && button({ class: "compact", onclick: () => edit(denied) }, icon("globe"), "Edit countries"),
    warning && notice("warn", "So far this keeps nobody out. The warning at the top of the page says why."),
    denied.length > 0 ? [chips("Countries kept out", labels(denied)), hint(EFFECT)] : hint("No country is kept out."),
  );
