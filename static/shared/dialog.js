// Modal dialogs, and the questions that are asked in them.

import { pushDialog, removeDialog } from "./dialog-stack.js";
import { h, uniqueId } from "./dom.js";
import { t } from "./text.js";
import { button, iconButton } from "./widgets.js";

/** @import { Child } from "./dom.js" */

/** The second tap on what opened a dialog lands on its backdrop. */
const DOUBLE_TAP_MS = 500;

/**
 * @typedef {object} Dialog
 * @property {HTMLElement} body
 * @property {() => void} close
 * @property {Promise<void>} closed
 */

/**
 * @param {object} options
 * @param {string} options.title
 * @param {Child | Child[]} [options.content]
 * @param {"wide" | "drawer"} [options.shape]
 * @param {boolean} [options.dismissible] false: only `close()` closes it
 * @returns {Dialog}
 */
export function openDialog({ title, content, shape, dismissible = true }) {
  const titleId = uniqueId();
  const body = h("div", { class: "dialog-body stack" }, content);
  let onClosed = () => {};
  /** @type {Promise<void>} */
  const closed = new Promise((resolve) => (onClosed = resolve));
  const close = () => {
    removeDialog(dialog);
    onClosed();
  };
  const head = h(
    "div",
    { class: "row spread dialog-head" },
    h("h2", { id: titleId }, title),
    dismissible && iconButton("close", t("common.close"), { class: "quiet", onclick: close }),
  );
  const modal = { open: true, role: "dialog", "aria-modal": true, "aria-labelledby": titleId, tabindex: -1 };
  const dialog = h("dialog", { class: `dialog ${shape ?? ""}`, ...modal }, head, body);
  // For code that has only the element.
  dialog.close = close;
  const backdrop = pushDialog(dialog, () => dismissible && close());
  const openedAt = performance.now();
  // A press, not a click: selecting text and letting go outside must not close it.
  backdrop.addEventListener("mousedown", (event) => {
    if (event.target !== backdrop) return;
    event.preventDefault();
    if (dismissible && performance.now() - openedAt > DOUBLE_TAP_MS) close();
  });
  return { body, close, closed };
}

/**
 * Asks a question. Resolves to the chosen value, or to undefined when dismissed.
 * @template Value
 * @param {{title: string, text: Child, options: {label: string, value: Value, class?: string}[]}} question
 * @returns {Promise<Value | undefined>}
 */
export async function choose({ title, text, options }) {
  /** @type {Value | undefined} */
  let chosen;
  const buttons = options.map((option) => {
    const onclick = () => {
      chosen = option.value;
      dialog.close();
    };
    return button({ class: option.class, onclick }, option.label);
  });
  const dialog = openDialog({ title, content: [h("p", {}, text), h("div", { class: "dialog-actions" }, buttons)] });
  await dialog.closed;
  return chosen;
}

/**
 * Asks before something that cannot be undone.
 * @param {{title: string, text: Child, action: string}} question
 */
export async function confirmAction({ title, text, action }) {
  const options = [
    { label: t("common.cancel"), value: false },
    { label: action, value: true, class: "danger" },
  ];
  return (await choose({ title, text, options })) === true;
}
