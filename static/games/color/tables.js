// The tables that the player's currency can play, and which of them the page opens on.

import { byId, fill, h, needsDrawing } from "../../shared/dom.js";
import { DEMO } from "../../shared/money.js";
import { formatNumber } from "../../shared/text.js";
import { button } from "../../shared/widgets.js";
import { multiplierText } from "./rule.js";
import { CLASSIC, tableName } from "./types.js";

/** @import { Table } from "./types.js" */

/**
 * @param {Table[]} tables
 * @param {string} code
 * @returns {Table[]} the one to open on first
 */
export function playableTables(tables, code) {
  // Real money is on the classic table only where the operator has put it there.
  const rank = (/** @type {Table} */ { id }) => (id === CLASSIC ? (code === DEMO ? 3 : 0) : id === "fair" ? 1 : 2);
  return tables.filter(({ currencies }) => currencies.includes(code)).sort((a, b) => rank(a) - rank(b));
}

/** @param {number} seconds */
function lengthText(seconds) {
  const [unit, size] = seconds % 3600 === 0 ? ["hour", 3600] : seconds % 60 === 0 ? ["minute", 60] : ["second", 1];
  return formatNumber(seconds / size, { style: "unit", unit });
}

/**
 * @param {Table[]} tables
 * @param {string} chosen
 * @param {(id: string) => void} onChoose
 */
export function renderTabs(tables, chosen, onChoose) {
  const strip = byId("tables");
  if (!needsDrawing(strip, JSON.stringify([tables, chosen]))) return;
  const hadFocus = strip.contains(document.activeElement);
  const tabs = tables.map((table) =>
    button(
      { "aria-pressed": table.id === chosen, onclick: () => table.id === chosen || onChoose(table.id) },
      h("strong", {}, tableName(table.id)),
      " ",
      h("span", {}, h("bdi", {}, multiplierText(table)), ` · ${lengthText(table.periodDuration)}`),
    ),
  );
  fill(strip, tabs);
  strip.hidden = tabs.length === 0;
  if (hadFocus) tabs[tables.findIndex(({ id }) => id === chosen)]?.focus();
}

/** On a phone the tabs may be wider than the screen. */
export function showChosenTab() {
  byId("tables").querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
