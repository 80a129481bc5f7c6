// Pieces that several panels are built from.

import { fill, h, uniqueId } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { isZero } from "../../shared/money.js";
import { messageOf, toastError } from "../../shared/toast.js";
import { badge, button, emptyNote, notice } from "../../shared/widgets.js";
import { amount, money, stakeName } from "./format.js";
import { briefly } from "./polling.js";
import { download } from "./session.js";

/** @import { Child, Children } from "../../shared/dom.js" */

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
  if (isZero(text)) return amount(text);
  return text.startsWith("-")
    ? h("span", { class: "loss" }, amount(text))
    : h("span", { class: "gain" }, `+${amount(text)}`);
}

/**
 * A stake's amount, marked if it is not the player's own confirmed money.
 * @param {import("./types.js").Stake} stake
 */
export const stakeAmount = (stake) => [
  stakeName(stake) !== "stake" && badge(stakeName(stake)),
  " ",
  money(stake.amount, stake.currency),
];

/**
 * The mark of money that the operator's wallet has not moved.
 * @param {string | null | undefined} state of the call that would move it
 */
export function unpaidBadge(state) {
  if (!state || state === "ok") return null;
  const words = { pending: "pending", refused: "refused", unknown: "no answer", not_found: "never charged" };
  return badge(Object.entries(words).find(([name]) => name === state)?.[1] ?? state, "warn");
}

/**
 * A transaction's amount. It has the colour of a gain or a loss only once the money has moved.
 * @param {import("./types.js").Movement} movement
 */
export function movedAmount({ change: text, walletState, unconfirmed }) {
  if (isZero(text)) return ["–"];
  const mark = unpaidBadge(walletState ?? (unconfirmed ? "not_found" : null));
  return mark ? [mark, " ", h("span", { class: "muted" }, amount(text))] : [change(text)];
}

/**
 * @param {string} label
 * @param {string | (() => string)} path under /api/admin/; a function is asked at the press
 */
export function downloadButton(label, path) {
  const element = button({ class: "compact", onclick: save }, icon("download"), label);
  // A file of every stake can take minutes.
  async function save() {
    if (element.ariaDisabled) return;
    element.ariaDisabled = "true";
    fill(element, h("span", { class: "spinner" }), label);
    try {
      await download(typeof path === "string" ? path : path());
    } catch (error) {
      toastError(error);
    }
    element.ariaDisabled = null;
    fill(element, icon("download"), label);
  }
  return element;
}

/**
 * What a phone shows in a cell, in place of the columns that it hides.
 * @param {Children} children
 */
export const onPhone = (...children) => h("div", { class: "on-phone" }, ...children);

/**
 * Short texts, side by side.
 * @param {string} label
 * @param {Child[]} items
 */
export const chips = (label, items) =>
  h(
    "ul",
    { class: "chips plain small", "aria-label": label, tabindex: 0 },
    items.map((item) => h("li", {}, item)),
  );

/**
 * Fills a part of a panel that may be slow, or fail by itself. Waiting a moment for it lets Back find its place.
 * @param {Element} part
 * @param {Promise<Child[]>} content
 */
export function slowPart(part, content) {
  const waiting = emptyNote("Adding up…");
  fill(part, waiting);
  /** @param {Child | Child[]} children */
  const show = (children) => waiting.parentNode === part && fill(part, children);
  return briefly(content.then(show, (error) => show(notice("bad", messageOf(error)))));
}
