// Currencies, their limits and their display rates.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { toast } from "../../shared/toast.js";
import { badge, button, dataTable, hint, iconButton } from "../../shared/widgets.js";
import { editing } from "../kit/edits.js";
import { amount } from "../kit/format.js";
import { changeButton, changeDialog, DECIMAL, OPTIONAL_REASON, refusal } from "../kit/forms.js";
import { card } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";

/** @type {import("../kit/forms.js").Field[]} */
const TERMS = [
  { name: "minBetAmount", label: "Lowest bet", attributes: DECIMAL },
  { name: "maxBetAmount", label: "Highest bet", attributes: DECIMAL },
  { name: "maxWinAmount", label: "Highest win", attributes: DECIMAL },
  { name: "defaultBetAmount", label: "Default bet", optional: true, attributes: DECIMAL },
  { name: "betPresets", label: "Bet buttons", optional: true, hint: "Separated by spaces." },
];
const DECIMALS = { name: "decimals", label: "Decimals", attributes: DECIMAL };

/**
 * What is not sent stays, or is fitted to the new limits by the server.
 * @param {string} code
 * @param {Record<string, string | undefined>} typed
 * @param {object} rest
 */
async function saveTerms(code, { enabled, decimals, betPresets, defaultBetAmount, ...limits }, rest) {
  if (!/^[0-8]?$/.test(decimals?.trim() ?? "")) throw refusal("decimals", "Use a number from 0 to 8.");
  const body = {
    ...limits,
    ...rest,
    enabled: enabled && enabled === "true",
    decimals: decimals?.trim() ? Number(decimals) : undefined,
    defaultBetAmount: defaultBetAmount?.trim() || undefined,
    betPresets: betPresets?.split(/\s+/).filter(Boolean),
  };
  await admin(`currencies/${code}`, { method: "PUT", body });
  toast("Saved. It applies from the next round.", "good");
}

const addButton = () =>
  changeButton([icon("plus"), "Add currency"], {
    title: "Add a currency",
    class: "grid-form",
    fields: [
      { name: "code", label: "Code", hint: "Such as GBP or USDT." },
      { ...DECIMALS, optional: true, hint: "Empty for the standard." },
      ...TERMS,
      OPTIONAL_REASON,
    ],
    action: "Save",
    submit: async ({ code: typedCode, reason, betPresets, ...typed }) => {
      const code = typedCode.trim().toUpperCase();
      if (!/^[A-Z]{3,8}$/.test(code)) throw refusal("code", "A code has 3 to 8 letters.");
      const terms = { ...typed, betPresets: betPresets.trim() || undefined };
      await saveTerms(code, terms, { reason, expected: { code: null } }).catch((error) => {
        throw error.status === 409 ? refusal("code", `${code} has been added already. Edit it in the table.`) : error;
      });
    },
  });

/** @param {any} terms */
function editTerms(terms) {
  changeDialog({
    title: `Limits of ${terms.code}`,
    class: "grid-form",
    action: "Save",
    ...editing({
      fields: [
        { name: "enabled", label: "State", options: { true: "Enabled", false: "Disabled" } },
        { ...DECIMALS, hint: "Fixed once it is used." },
        ...TERMS,
      ],
      shown: terms,
      read: async () => (await admin("currencies")).find((/** @type {any} */ { code }) => code === terms.code),
      save: (edited, rest) => saveTerms(terms.code, edited, rest),
    }),
  });
}

/** @param {any[]} all */
const ratesOf = (all) => Object.fromEntries(all.map(({ code, rate }) => [code, rate]));

/** @param {any[]} all */
function editRates(all) {
  changeDialog({
    title: "Display rates",
    text: "Units for one US dollar. They are only shown to players, and never move money.",
    class: "grid-form",
    action: "Save",
    done: "Rates saved",
    ...editing({
      fields: all.map(({ code, rate }) => ({ name: code, label: code, optional: rate === null, attributes: DECIMAL })),
      shown: ratesOf(all),
      read: async () => ratesOf(await admin("currencies")),
      save: (rates, rest) => admin("rates", { method: "PUT", body: { rates, ...rest } }),
    }),
  });
}

/** @param {any[]} all */
export function currencies(all) {
  const edit = (/** @type {any} */ row) =>
    may("configure") &&
    iconButton("pencil", `Edit ${row.code}`, { class: "compact", onclick: () => editTerms(row) });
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
    button({ class: "compact", onclick: () => editRates(all) }, "Edit rates"),
    addButton(),
  ];
  return card(
    "Currencies",
    actions,
    table,
    hint("These limits hold wherever a game has none of its own. Open rounds keep the limits that they began with."),
  );
}
