// Pieces that several panels are built from.

import { h, uniqueId } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { toastError } from "../shared/toast.js";
import { button } from "../shared/widgets.js";
import { amount } from "./format.js";
import { download } from "./session.js";

/** @import { Child, Children } from "../shared/dom.js" */

/**
 * A titled box.
 * @param {string} title
 * @param {Child | Child[]} actions shown beside the title
 * @param {Children} children
 */
export function card(title, actions, ...children) {
  const id = uniqueId();
  const head = h("div", { class: "row spread wrap" }, h("h2", { id }, title), h("div", { class: "row wrap" }, actions));
  return h("section", { class: "panel stack", "aria-labelledby": id }, head, ...children);
}

/** @param {[name: string, value: Child][]} pairs */
export const facts = (pairs) =>
  h(
    "dl",
    { class: "facts" },
    pairs.map(([name, value]) => h("div", {}, h("dt", { class: "muted" }, name), h("dd", {}, value))),
  );

/**
 * @param {Child} text
 * @param {"good" | "bad" | "warn" | ""} [tone]
 */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** @param {Children} children */
export const hint = (...children) => h("p", { class: "muted small" }, ...children);

/** @param {(string | number)[]} parts */
export const address = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

/** @param {string} playerId */
export const playerPath = (playerId) => `players/${encodeURIComponent(playerId)}`;

/**
 * @param {string} playerId
 * @param {string} [text]
 */
export const playerLink = (playerId, text = playerId) =>
  h("a", { href: address("player", playerId), title: playerId }, text);

/**
 * @param {string} kind
 * @param {string | number} id
 * @param {string} [text]
 */
export const timelineLink = (kind, id, text = `${kind} ${id}`) =>
  h("a", { href: address("timeline", kind, id), class: "nowrap" }, text);

/** @param {string} text an amount, which gets its sign and colour */
export function change(text) {
  if (!/[1-9]/.test(text)) return amount(text);
  return text.startsWith("-")
    ? h("span", { class: "loss" }, amount(text))
    : h("span", { class: "gain" }, `+${amount(text)}`);
}

/**
 * @param {string} label
 * @param {string} path under /api/admin/
 */
export const downloadButton = (label, path) =>
  button({ class: "compact", onclick: () => download(path).catch(toastError) }, icon("download"), label);
