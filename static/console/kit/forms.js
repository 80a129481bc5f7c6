// Forms whose fields are named as in the API, so that the server's refusal lands at the field it names.

import { ApiError } from "../../shared/api.js";
import { openDialog } from "../../shared/dialog.js";
import { fill, h } from "../../shared/dom.js";
import { messageOf, toast, toastError } from "../../shared/toast.js";
import { button, field, notice } from "../../shared/widgets.js";
import { reloadPanel } from "./view-state.js";

/** @import { Attributes, Child } from "../../shared/dom.js" */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string | number | null} [value]
 * @property {string} [hint]
 * @property {Record<string, string>} [options] labels by value, which make it a list to choose from; with the value "", none is chosen
 * @property {number} [lines] makes it a box of that many lines
 * @property {boolean} [optional]
 * @property {boolean} [hidden] until the server asks for it
 * @property {Attributes} [attributes]
 */

/**
 * @typedef {object} Form
 * @property {Field[]} fields
 * @property {string | ((values: Record<string, string>) => string)} action the button's label
 * @property {(values: Record<string, string>) => unknown} submit may throw, or return a promise that does
 * @property {(values: Record<string, string>) => void} [oninput]
 * @property {boolean} [danger]
 * @property {string} [class]
 *
 * @typedef {Form & {title: string, text?: Child}} Dialog
 * @typedef {Dialog & {done?: string}} Change `done` is said once it is made
 */

/** @type {Field} */
export const REASON = {
  name: "reason",
  label: "Reason",
  hint: "Kept in the change log, with your name.",
  attributes: { maxlength: 500 },
};
/** @type {Field} */
export const OPTIONAL_REASON = { ...REASON, label: "Reason (optional)", optional: true };
export const DECIMAL = { inputmode: "decimal" };

/** @type {(values: string[], label?: (value: string) => string) => Record<string, string>} */
export const optionsOf = (values, label = (value) => value) => Object.fromEntries(values.map((value) => [value, label(value)]));

/**
 * A refusal of the page's own, shown like the server's.
 * @param {string} name
 * @param {string} message
 */
export const refusal = (name, message) => new ApiError(message, 400, { field: name });

/** @param {Field} spec */
function build({ name, label, value, hint, options, lines, hidden, attributes }) {
  const common = { class: "input", name, autocomplete: "off", ...attributes };
  const choices = options && Object.entries(options).map(([choice, text]) => h("option", { value: choice, selected: choice === value }, text));
  if (value === "" && !options?.[""]) choices?.unshift(h("option", { value: "", selected: true, disabled: true }, "Choose…"));
  const typed = { spellcheck: "false", ...common };
  const box = lines ? h("textarea", { rows: lines, ...typed }, value) : h("input", { value, ...typed });
  const built = field(label, choices ? h("select", common, choices) : box, { hint });
  built.element.hidden = hidden ?? false;
  return built;
}

/** @param {Form} spec */
export function form({ fields, action, submit, oninput, danger, class: layout = "stack" }) {
  const built = new Map(fields.map((spec) => [spec.name, build(spec)]));
  const problem = h("div", { class: "whole", role: "alert", hidden: true });
  const send = button({ type: "submit", class: danger ? "danger" : "primary" });
  const read = () => Object.fromEntries([...built].map(([name, { control }]) => [name, control.value]));
  const label = () => fill(send, typeof action === "string" ? action : action(read()));
  label();

  /** @param {unknown} error */
  function explain(error) {
    if (!send.isConnected) return toastError(error);
    const culprit = error instanceof ApiError && built.get(String(error.reply?.field).replace(/\[\d+\]$/, ""));
    const message = messageOf(error).replace(
      /\b[a-z]+[A-Z]\w*/g,
      (name) => fields.find((spec) => spec.name === name)?.label ?? name,
    );
    if (culprit) {
      culprit.element.hidden = false;
      culprit.setError(message);
      culprit.control.focus();
    } else {
      fill(problem, notice("bad", message));
      problem.hidden = false;
    }
  }

  async function onsubmit() {
    if (send.ariaDisabled === "true") return;
    send.ariaDisabled = "true";
    problem.hidden = true;
    for (const { setError } of built.values()) setError("");
    const values = read();
    try {
      // A date without its time reads as empty.
      const partial = fields.find(({ name }) => built.get(name)?.control.validity.badInput);
      if (partial) throw refusal(partial.name, `${partial.label} is incomplete.`);
      const missing = fields.find(({ name, optional }) => !optional && values[name].trim() === "");
      if (missing) throw refusal(missing.name, `${missing.label} is required.`);
      await submit(values);
    } catch (error) {
      explain(error);
      label();
    }
    send.ariaDisabled = null;
  }

  function edited() {
    label();
    oninput?.(read());
  }

  const elements = [...built.values()].map(({ element }) => element);
  return h(
    "form",
    { class: layout, novalidate: true, onsubmit, oninput: edited },
    elements,
    problem,
    h("div", { class: "submit" }, send),
  );
}

/**
 * What is typed into a form now, whether or not it has been submitted.
 * @param {HTMLFormElement} element
 */
export const valuesOf = (element) =>
  Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));

/**
 * @param {File} file
 * @param {"readAsText" | "readAsDataURL"} how
 * @returns {Promise<string>}
 */
export const readFile = (file, how) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error("This file cannot be read."));
    reader[how](file);
  });

/**
 * A form in a dialog, which closes once it has been carried out.
 * @param {Dialog} spec
 */
export function formDialog({ title, text, submit, ...spec }) {
  const element = form({
    ...spec,
    submit: async (values) => {
      await submit(values);
      dialog.close();
    },
  });
  const dialog = openDialog({ title, content: [text ? h("div", { class: "muted" }, text) : null, element] });
  const controls = /** @type {const} */ (["select", "textarea", "input"]).flatMap((tag) => [...element.querySelectorAll(tag)]);
  controls.find((control) => !(control instanceof HTMLSelectElement) || control.value === "")?.focus();
}

/**
 * Such a dialog for a change that the panel shows, which is then drawn again.
 * @param {Change} change
 */
export const changeDialog = ({ submit, done, ...spec }) =>
  formDialog({
    ...spec,
    submit: async (values) => {
      await submit(values);
      if (done) toast(done, "good");
      reloadPanel();
    },
  });

/**
 * A button that opens one.
 * @param {Child | Child[]} label
 * @param {Change} change
 * @param {Attributes} [attributes]
 */
export const changeButton = (label, change, attributes) =>
  button({ class: "compact", onclick: () => changeDialog(change), ...attributes }, label);
