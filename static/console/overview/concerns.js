// What needs a person, and the panel where each thing is dealt with.

import { h } from "../../shared/dom.js";
import { notice } from "../../shared/widgets.js";
import { isUnfinished } from "../free-bets/bulk-order.js";
import { gameName, games } from "../kit/games.js";
import { may } from "../kit/session.js";

/** @typedef {{route: string, query?: Record<string, string>, label: string}} Place */
/** @typedef {{tone: "bad" | "warn", text: string, place?: Place}} Concern */

/** @type {Place} */
export const CONTROLS = { route: "controls", label: "Open Controls" };
/** @type {Place} */
const PAYMENTS = { route: "payments", label: "Open Payments" };

/**
 * Those that every page carries.
 * @param {{paused: string[], warnings: string[]}} controls
 */
export function concernsOf({ paused, warnings }) {
  /** @type {Concern[]} */
  const concerns = warnings.map((text) => ({ tone: "bad", text, place: text.includes("under Payments") ? PAYMENTS : CONTROLS }));
  /** @type {(text: string, place?: Place) => void} */
  const warn = (text, place) => concerns.push({ tone: "warn", text, place });
  for (const { name } of games.filter((game) => !game.console))
    warn(`The console's part for ${name} could not be loaded, so some of its details are missing.`);
  if (paused.length > 0) warn(`Paused: ${paused.map(gameName).join(", ")}. No new stakes are taken. Open rounds finish.`, CONTROLS);
  if (may("pay") && isUnfinished()) warn("A grant to many players is unfinished.", { route: "grant", label: "Finish it" });
  return concerns;
}

/**
 * @param {Concern} concern
 * @param {string} route of the panel that shows it
 */
export function concernNotice({ tone, text, place }, route) {
  const query = place?.query ? `?${new URLSearchParams(place.query)}` : "";
  const link = place && place.route !== route && h("a", { href: `#/${place.route}${query}` }, place.label);
  return notice(tone, h("div", { class: "concern" }, h("p", {}, text), link));
}
