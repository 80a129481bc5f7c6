// Small pieces of interface that every page shares. Their looks are in controls.css and content.css.

import { h, setAttributes, uniqueId } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./text.js";

/** @import { Attributes, Child, Children } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
/** @typedef {"info" | "good" | "warn" | "bad"} Tone */

/** @type {Record<Tone, IconName>} */
const TONE_ICONS = { info: "info", good: "check", warn: "alert", bad: "alert" };

/**
 * @param {Attributes} attributes `class` adds to the button's own class
 * @param {Children} children
 */
export function button(attributes, ...children) {
  return h("button", { type: "button", ...attributes, class: `button ${attributes.class ?? ""}` }, ...children);
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {Attributes} attributes
 */
export function iconButton(name, label, attributes) {
  const classes = `square ${attributes.class ?? ""}`;
  return button({ "aria-label": label, title: label, ...attributes, class: classes }, icon(name));
}

/** @type {(label: string, onclick: (event: Event) => unknown) => HTMLElement} */
export const linkButton = (label, onclick) => h("button", { type: "button", class: "link", onclick }, label);

/** @param {Attributes} attributes */
export const switchInput = (attributes) => h("input", { type: "checkbox", role: "switch", class: "switch", ...attributes });

/** @param {Attributes} attributes of a field for a seed, a hash or a table's code */
export const codeInput = (attributes) =>
  h("input", { class: "input code", dir: "ltr", autocomplete: "off", spellcheck: "false", ...attributes });

/**
 * @param {Tone} tone
 * @param {Children} children
 */
export function notice(tone, ...children) {
  return h("div", { class: `notice ${tone}` }, icon(TONE_ICONS[tone]), h("div", { class: "grow" }, ...children));
}

/**
 * @param {Child} text
 * @param {"good" | "bad" | "warn" | ""} [tone]
 */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** @param {Children} children */
export const hint = (...children) => h("p", { class: "muted small" }, ...children);

/** @param {string} text stands where there is nothing to show, or nothing yet */
export const emptyNote = (text) => h("p", { class: "empty" }, text);

/**
 * A labelled control with a place for its error, which clears on the next edit.
 * @template {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control
 * @param {string} label
 * @param {Control} control
 * @param {{hint?: string, wrapper?: HTMLElement}} [options] `wrapper` holds the control and things beside it
 */
export function field(label, control, { hint, wrapper } = {}) {
  const id = (control.id ||= uniqueId());
  const error = h("p", { class: "field-error live-region", id: `${id}-error`, role: "alert" });
  /** @param {string} message empty to clear */
  const setError = (message) => {
    error.textContent = message;
    setAttributes(control, { "aria-invalid": message !== "" });
    wrapper?.classList.toggle("invalid", message !== "");
  };
  setAttributes(control, {
    "aria-describedby": hint ? `${id}-hint ${error.id}` : error.id,
    oninput: () => setError(""),
  });
  const element = h(
    "div",
    { class: "field" },
    h("label", { class: "label", for: id }, label),
    wrapper ?? control,
    hint ? h("p", { class: "muted small", id: `${id}-hint` }, hint) : null,
    error,
  );
  return { element, control, setError };
}

/** @param {[label: string, value: Child][]} figures */
export function stats(figures) {
  const tiles = figures.map(([label, value]) => h("div", {}, h("dt", { class: "label" }, label), h("dd", {}, value)));
  return h("dl", { class: "stats" }, tiles);
}

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child | Child[]} cell
 * @property {string} [class] `number` aligns to the end; `optional` hides on a phone
 */

/**
 * @template Row
 * @param {{label: string, columns: Column<Row>[], rows: Row[], empty?: string}} table
 */
export function dataTable({ label, columns, rows, empty = t("common.nothingYet") }) {
  if (rows.length === 0) return emptyNote(empty);
  const head = h(
    "tr",
    {},
    columns.map((column) => h("th", { scope: "col", class: column.class }, column.title)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      columns.map((column) => h("td", { class: column.class }, column.cell(row))),
    ),
  );
  const table = h("table", { class: "table", "aria-label": label }, h("thead", {}, head), h("tbody", {}, body));
  return h("div", { class: "table-scroll", tabindex: 0 }, table);
}
