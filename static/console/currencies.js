// Currencies, their limits and their display rates.

import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { toast } from "../shared/toast.js";
import { button, dataTable, iconButton } from "../shared/widgets.js";
import { amount } from "./format.js";
import { DECIMAL, formDialog, OPTIONAL_REASON, refusal } from "./forms.js";
import { badge, card, hint } from "./parts.js";
import { admin, may } from "./session.js";

/** @import { Field } from "./forms.js" */

/**
 * @param {any} terms null for a new currency
 * @param {() => void} reload
 */
function editTerms(terms, reload) {
  /** @type {Field[]} */
  const fields = [
    terms
      ? {
          name: "enabled",
          label: "State",
          value: String(terms.enabled),
          options: [
            ["true", "Enabled"],
            ["false", "Disabled"],
          ],
        }
      : { name: "code", label: "Code", hint: "Such as GBP or USDT." },
    {
      name: "decimals",
      label: "Decimals",
      value: terms?.decimals,
      optional: true,
      hint: terms ? "Fixed once it is used." : "Empty for the standard.",
      attributes: DECIMAL,
    },
    { name: "minBetAmount", label: "Lowest bet", value: terms?.minBetAmount, attributes: DECIMAL },
    { name: "maxBetAmount", label: "Highest bet", value: terms?.maxBetAmount, attributes: DECIMAL },
    { name: "maxWinAmount", label: "Highest win", value: terms?.maxWinAmount, attributes: DECIMAL },
    {
      name: "defaultBetAmount",
      label: "Default bet",
      value: terms?.defaultBetAmount,
      optional: true,
      attributes: DECIMAL,
    },
    {
      name: "betPresets",
      label: "Bet buttons",
      value: terms?.betPresets.join(" "),
      optional: true,
      hint: "Separated by spaces.",
    },
    OPTIONAL_REASON,
  ];
  formDialog({
    title: terms ? `Limits of ${terms.code}` : "Add a currency",
    class: "grid-form",
    fields,
    action: "Save",
    submit: async ({ code = terms.code, enabled, decimals, betPresets, defaultBetAmount, ...rest }) => {
      if (!/^[a-z]{3,8}$/i.test(code.trim())) throw refusal("code", "A code has 3 to 8 letters.");
      if (!/^[0-8]?$/.test(decimals.trim())) throw refusal("decimals", "Use a number from 0 to 8.");
      // What was left as it was is not sent, so the server can fit it to the new limits.
      const body = {
        ...rest,
        enabled: enabled !== "false",
        decimals: decimals.trim() ? Number(decimals) : undefined,
        defaultBetAmount:
          defaultBetAmount.trim() && defaultBetAmount !== terms?.defaultBetAmount ? defaultBetAmount : undefined,
        betPresets:
          betPresets === (terms?.betPresets.join(" ") ?? "") ? undefined : betPresets.split(/\s+/).filter(Boolean),
      };
      await admin(`currencies/${code.trim()}`, { method: "PUT", body });
      toast("Saved. It applies from the next round.", "good");
      reload();
    },
  });
}

/**
 * @param {any[]} all
 * @param {() => void} reload
 */
function editRates(all, reload) {
  formDialog({
    title: "Display rates",
    text: "Units for one US dollar. They are only shown to players, and never move money.",
    class: "grid-form",
    fields: [
      ...all.map(({ code, rate }) => ({
        name: code,
        label: code,
        value: rate,
        optional: rate === null,
        attributes: DECIMAL,
      })),
      OPTIONAL_REASON,
    ],
    action: "Save",
    submit: async ({ reason, ...typed }) => {
      const changed = all.filter(({ code, rate }) => typed[code].trim() !== (rate ?? ""));
      await admin("rates", {
        method: "PUT",
        body: { reason, rates: Object.fromEntries(changed.map(({ code }) => [code, typed[code]])) },
      });
      toast("Rates saved", "good");
      reload();
    },
  });
}

/**
 * @param {any[]} all
 * @param {() => void} reload
 */
export function currencies(all, reload) {
  const edit = (/** @type {any} */ row) =>
    may("configure") &&
    iconButton("pencil", `Edit ${row.code}`, { class: "compact", onclick: () => editTerms(row, reload) });
  const table = dataTable({
    label: "Currencies",
    rows: all,
    columns: [
      {
        title: "Currency",
        cell: (row) =>
          h("div", { class: "row" }, edit(row), h("strong", {}, row.code), !row.enabled && badge("disabled")),
      },
      { title: "Lowest bet", class: "number", cell: (row) => amount(row.minBetAmount) },
      { title: "Highest bet", class: "number", cell: (row) => amount(row.maxBetAmount) },
      { title: "Highest win", class: "number optional", cell: (row) => amount(row.maxWinAmount) },
      { title: "Default bet", class: "number optional", cell: (row) => amount(row.defaultBetAmount) },
      { title: "Per US dollar", class: "number optional", cell: (row) => row.rate ?? "–" },
    ],
  });
  const actions = may("configure") && [
    button({ class: "compact", onclick: () => editRates(all, reload) }, "Edit rates"),
    button({ class: "compact", onclick: () => editTerms(null, reload) }, icon("plus"), "Add currency"),
  ];
  return card(
    "Currencies",
    actions,
    table,
    hint("These limits are those of Mines and Monopoly. Open rounds keep the limits that they began with."),
  );
}
