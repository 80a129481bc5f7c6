// Keeps the keyboard in the topmost dialog, and gives it back afterwards. Safari had no `showModal` before 15.4.

import { h } from "./dom.js";

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

/** @type {{dialog: HTMLElement, layer: HTMLElement, opener: Element | null, dismiss: () => void}[]} */
const stack = [];
const topmost = () => stack[stack.length - 1];

/** @param {HTMLElement} dialog */
const tabStopsOf = (dialog) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (dialog.querySelectorAll(FOCUSABLE))].filter(
    (element) => element.tabIndex >= 0 && !element.matches(":disabled") && element.getClientRects().length > 0,
  );

/** @param {HTMLElement} dialog */
function focusInside(dialog) {
  const wanted = /** @type {HTMLElement | null} */ (dialog.querySelector("[autofocus]"));
  (wanted ?? tabStopsOf(dialog)[0] ?? dialog).focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} dialog
 * @param {() => void} dismiss hears of Escape
 * @returns {HTMLElement} its backdrop
 */
export function pushDialog(dialog, dismiss) {
  const layer = h("div", { class: "dialog-layer" }, dialog);
  stack.push({ dialog, layer, opener: document.activeElement, dismiss });
  document.body.append(layer);
  focusInside(dialog);
  return layer;
}

/** @param {HTMLElement} dialog */
export function removeDialog(dialog) {
  const index = stack.findIndex((entry) => entry.dialog === dialog);
  if (index < 0) return;
  const [{ layer, opener }] = stack.splice(index, 1);
  layer.remove();
  if (stack[index]) stack[index].opener = opener;
  else if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

/** Takes every dialog away without closing it, so that nothing that waits for an answer goes on. */
export function abandonDialogs() {
  for (const { layer } of stack.splice(0)) layer.remove();
}

document.addEventListener("focusin", ({ target, relatedTarget }) => {
  const dialog = topmost()?.dialog;
  if (!dialog || dialog.contains(/** @type {Node} */ (target))) return;
  if (relatedTarget instanceof HTMLElement && dialog.contains(relatedTarget)) relatedTarget.focus();
  else focusInside(dialog);
});

document.addEventListener("keydown", (event) => {
  if (stack.length === 0 || event.isComposing) return;
  const { dialog, dismiss } = topmost();
  if (event.key === "Escape") dismiss();
  if (event.key !== "Tab") return;
  const stops = event.shiftKey ? tabStopsOf(dialog).reverse() : tabStopsOf(dialog);
  const ahead = event.shiftKey ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  if (stops.some((stop) => (document.activeElement?.compareDocumentPosition(stop) ?? 0) & ahead)) return;
  event.preventDefault();
  stops[0]?.focus();
});
