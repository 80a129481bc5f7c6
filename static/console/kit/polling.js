// Figures that keep themselves current.

import { h } from "../../shared/dom.js";
import { sleep } from "../../shared/sleep.js";
import { messageOf } from "../../shared/toast.js";
import { notice } from "../../shared/widgets.js";
import { admin } from "./session.js";

const PATIENCE_MS = 1500;

/**
 * Waits for `work`, but not so long that the rest of a panel is held up.
 * @param {Promise<unknown>} work
 */
export const briefly = (work) => Promise.race([work, sleep(PATIENCE_MS)]);

/**
 * Calls `refresh` again and again until `signal` aborts, never twice at once and not in a hidden tab.
 * @param {AbortSignal} signal
 * @param {number} intervalMs
 * @param {() => Promise<unknown>} refresh
 * @param {(error: unknown) => void} [report] gets each failure, and null after each success
 */
export async function poll(signal, intervalMs, refresh, report = () => {}) {
  for (;;) {
    await sleep(intervalMs);
    if (signal.aborted) return;
    if (!document.hidden) await refresh().then(() => report(null), report);
  }
}

/** @type {(container: Element) => (error: unknown) => void} a `report` for `poll` */
export const warnIfStale = (container) => (error) =>
  patch(container, error ? [notice("warn", `This is out of date. ${messageOf(error)}`)] : []);

/**
 * A panel that is drawn from one route, and follows it.
 * @param {AbortSignal} signal
 * @param {string} path under /api/admin/
 * @param {number} intervalMs
 * @param {(reply: any) => Node[]} draw
 */
export async function liveView(signal, path, intervalMs, draw) {
  const [problem, view] = [h("div", { role: "status" }), h("div", { class: "stack" }, draw(await admin(path)))];
  poll(signal, intervalMs, async () => patch(view, draw(await admin(path, { background: true }))), warnIfStale(problem));
  return [problem, view];
}

/**
 * Makes `parent`'s children look like `fresh`, but keeps the nodes that are there, and so their focus, scroll
 * position and listeners. A node whose listener depends on its row needs a `data-key`, and is replaced when that differs.
 * @param {Element} parent
 * @param {Node[]} fresh
 */
export function patch(parent, fresh) {
  const shown = [...parent.childNodes];
  for (const extra of shown.slice(fresh.length)) extra.remove();
  fresh.forEach((next, place) => {
    const old = shown[place];
    if (!old) return parent.append(next);
    if (old.isEqualNode(next)) return;
    if (!(old instanceof Element && next instanceof Element && old.tagName === next.tagName))
      return old.replaceWith(next);
    if (old.getAttribute("data-key") !== next.getAttribute("data-key")) return old.replaceWith(next);
    if (old instanceof HTMLDetailsElement) next.toggleAttribute("open", old.open);
    for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    patch(old, [...next.childNodes]);
  });
}
