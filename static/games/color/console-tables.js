// The tables in the console: their terms, and how near each is to what the house may lose.

import { shareBar } from "../../console/kit/charts.js";
import { editing } from "../../console/kit/edits.js";
import { amount, decimalsOf } from "../../console/kit/format.js";
import { DECIMAL, formDialog, OPTIONAL_REASON, refusal } from "../../console/kit/forms.js";
import { card } from "../../console/kit/parts.js";
import { patch, poll, warnIfStale } from "../../console/kit/polling.js";
import { admin, may } from "../../console/kit/session.js";
import { ApiError } from "../../shared/api.js";
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { formatShort, toMinor } from "../../shared/money.js";
import { toast, toastError } from "../../shared/toast.js";
import { badge, button, hint } from "../../shared/widgets.js";
import { bestReturn } from "./rule.js";
import { CLASSIC } from "./types.js";

/** @import { Field } from "../../console/kit/forms.js" */
/** @typedef {{currency: string, ceiling: string, isCeilingSet: boolean, loss: string}} Exposure */
/** @typedef {import("./types.js").Table & {enabled: boolean, exposure: Exposure[]}} StaffTable */

const MOST_TABLES = 8;
const INTERVAL_MS = 2000;
const NEAR = 0.8;

/** @type {Field[]} */
const TERMS = [
  { name: "periodDuration", label: "Period (seconds)", value: 30, attributes: DECIMAL },
  { name: "bettingDuration", label: "Betting (seconds)", value: 25, attributes: DECIMAL },
  { name: "winMultiplier", label: "Win multiplier", value: "2.85", attributes: DECIMAL },
];
const ENABLED = { name: "enabled", label: "State", options: { true: "On", false: "Off" } };

/** @returns {Promise<StaffTable[]>} */
export const readTables = (background = false) => admin("color/tables", { background });

/** @param {string} id */
const readTable = async (id) => /** @type {StaffTable} */ ((await readTables()).find((table) => table.id === id));

/** @type {(id: string, body: object) => Promise<unknown>} */
const saveTable = (id, body) => admin(`color/tables/${id}`, { method: "PUT", body });

/** @param {() => Promise<void>} refresh */
function addTable(refresh) {
  formDialog({
    title: "Add a table",
    text: "A random draw, in every enabled currency. A table can be switched off, but not deleted.",
    class: "grid-form",
    fields: [{ name: "id", label: "Id", attributes: { maxlength: 24, autocapitalize: "none" } }, ...TERMS, OPTIONAL_REASON],
    action: "Add table",
    async submit({ id, ...terms }) {
      if (!/^[a-z0-9_]+$/.test(id)) throw refusal("id", "Use only small letters, digits and _.");
      // The same call would change the table that has this id.
      if (await readTable(id)) throw refusal("id", "There is a table with this id already.");
      await saveTable(id, terms);
      toast("Added. It opens within one of its periods.", "good");
      await refresh();
    },
  });
}

/**
 * @param {string} id
 * @param {() => Promise<void>} refresh
 */
async function editTerms(id, refresh) {
  const read = () => readTable(id);
  formDialog({
    title: `Table ${id}`,
    text: "Changes apply from the next period. A table that is switched off takes no more bets, and plays its period out.",
    class: "grid-form",
    action: "Save table",
    ...editing({
      fields: [...TERMS, ENABLED],
      shown: await read(),
      read,
      async save({ enabled, ...edited }, rest) {
        await saveTable(id, { ...edited, ...(enabled && { enabled: enabled === "true" }), ...rest });
        toast("Saved", "good");
        await refresh();
      },
    }),
  });
}

/**
 * @param {string} id
 * @param {() => Promise<void>} refresh
 */
async function editCeilings(id, refresh) {
  /** @param {StaffTable} table */
  const valuesOf = ({ exposure }) =>
    Object.fromEntries(exposure.map((row) => [row.currency, row.isCeilingSet ? row.ceiling : null]));
  const table = await readTable(id);
  formDialog({
    title: `Ceilings of ${id}`,
    text: "The most that the house may lose in one period. A bet that would pass it is refused. An empty field means ten times the currency's highest win.",
    class: "grid-form",
    action: "Save ceilings",
    ...editing({
      fields: table.exposure.map(({ currency, ceiling, isCeilingSet }) => ({
        name: currency,
        label: currency,
        optional: true,
        attributes: { ...DECIMAL, placeholder: !isCeilingSet && `Default ${formatShort(ceiling, decimalsOf(ceiling))}` },
      })),
      shown: valuesOf(table),
      read: () => readTable(id).then(valuesOf),
      async save(edited, { expected, reason }) {
        // The server's `expected` reaches only the view's own fields, and `exposure` moves with every bet.
        const now = valuesOf(await readTable(id));
        const field = Object.keys(expected).find((name) => expected[name] !== now[name]);
        if (field) throw new ApiError("This has meanwhile been changed.", 409, { field });
        const ceilings = Object.entries(edited).map(([code, text]) => [code, text.trim() || null]);
        await saveTable(id, { maxHouseLoss: Object.fromEntries(ceilings), reason });
        toast("Saved", "good");
        await refresh();
      },
    }),
  });
}

/** @param {Exposure} exposure */
function gauge({ currency, ceiling, loss }) {
  const [risked, most] = [loss, ceiling].map((text) => toMinor(text, decimalsOf(ceiling)));
  const share = most > 0n ? Math.max(0, Math.min(1, Number((risked * 1000n) / most) / 1000)) : 1;
  return h(
    "li",
    { class: "bars" },
    h(
      "div",
      { class: "row spread wrap small" },
      h("span", {}, currency, " ", share >= NEAR && badge("near the ceiling", "warn")),
      h("span", {}, h("strong", {}, amount(loss)), h("span", { class: "muted" }, ` of ${amount(ceiling)}`)),
    ),
    shareBar([{ tone: share >= NEAR ? "red" : "green", share }]),
  );
}

/**
 * @param {StaffTable} table
 * @param {() => Promise<void>} refresh
 */
function tableRow(table, refresh) {
  const { id, enabled, drawMode, winMultiplier, periodDuration, bettingDuration, exposure } = table;
  /** @type {(text: string, label: string, edit: typeof editTerms) => HTMLElement} */
  const action = (text, label, edit) =>
    button({ class: "compact", "aria-label": label, "data-key": label, onclick: () => edit(id, refresh).catch(toastError) }, text);
  return h(
    "li",
    { class: "stack tight", "data-key": id },
    h(
      "div",
      { class: "row wrap" },
      h("h3", { class: "grow truncate" }, id),
      enabled ? badge("on", "good") : badge("off"),
      may("configure") && id !== CLASSIC && action("Edit", `Edit table ${id}`, editTerms),
      may("configure") && exposure.length > 0 && action("Ceilings", `Edit the ceilings of ${id}`, editCeilings),
    ),
    hint(
      `${drawMode === "random" ? "Random draw" : "Lowest total"} at ${winMultiplier}, which returns up to ${bestReturn(table)}. `,
      `Periods of ${periodDuration} s, ${bettingDuration} of them for betting.`,
    ),
    enabled && exposure.length > 0 && h("ul", { class: "gauges plain", "aria-label": `At risk on ${id}` }, exposure.map(gauge)),
  );
}

/**
 * @param {StaffTable[]} tables
 * @param {AbortSignal} signal
 */
export function tablesCard(tables, signal) {
  const list = h("ul", { class: "color-tables stack tight plain" });
  const stale = h("div", { class: "live-region", role: "status" });
  const refresh = () => readTables(true).then(draw);
  const add = button({ class: "compact", onclick: () => addTable(refresh) }, icon("plus"), "Add a table");
  /** @param {StaffTable[]} fresh */
  function draw(fresh) {
    add.hidden = !may("configure") || fresh.length >= MOST_TABLES;
    patch(list, fresh.map((table) => tableRow(table, refresh)));
  }
  draw(tables);
  poll(signal, INTERVAL_MS, refresh, warnIfStale(stale));
  return card(
    "Colour Prediction tables",
    add,
    stale,
    list,
    hint("Each bar is the most that the house can lose in the open period, against its ceiling."),
  );
}
