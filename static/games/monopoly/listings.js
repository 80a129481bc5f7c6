// The entrance's lists that change by themselves: the player's open seats, and the public tables.

import { api } from "../../shared/api.js";
import { fill, h } from "../../shared/dom.js";
import { formatMoney } from "../../shared/money.js";
import { button, notice } from "../../shared/widgets.js";
import { describeSeat, openSeats } from "./open-seats.js";
import { rememberListed } from "./proof.js";
import { listNames } from "./table.js";

/** @import { Child } from "../../shared/dom.js" */
/** @import { Shell } from "../../shell/shell.js" */
/** @import { Room } from "./entrance.js" */

const REFRESH_MS = 2000;

/**
 * Keeps `element` drawn from `load` until it has left the page.
 * @template Rows
 * @param {HTMLElement} element
 * @param {() => Promise<Rows>} load
 * @param {(rows: Rows) => Child | Child[]} draw
 */
function live(element, load, draw) {
  let shown = "";
  async function refresh() {
    // After a failure the last list stays until the next try.
    const rows = await load().catch(() => null);
    // Drawing the same again would swallow a click.
    if (rows && JSON.stringify(rows) !== shown) {
      shown = JSON.stringify(rows);
      fill(element, draw(rows));
    }
    later();
  }
  const isSeen = () => !document.hidden && !element.closest("[hidden]");
  /** @returns {unknown} */
  const later = () => setTimeout(() => element.isConnected && (isSeen() ? refresh() : later()), REFRESH_MS);
  refresh();
  return element;
}

/**
 * @param {Shell} shell
 * @param {(seat: import("./open-seats.js").OpenSeat) => void} onResume
 */
export function seatList(shell, onResume) {
  return live(
    h("div", { class: "open-seats stack tight" }),
    () => openSeats(shell),
    (seats) =>
      seats.map((seat) => {
        const resume = button({ class: "primary compact", onclick: () => onResume(seat) }, "Return to it");
        return notice("info", h("div", { class: "row spread wrap" }, describeSeat(shell, seat), resume));
      }),
  );
}

/**
 * @param {Shell} shell
 * @param {(room: Room) => void} onPick
 */
export function publicTables(shell, onPick) {
  /** @param {Room} room */
  const row = (room) => {
    const stake = room.currency ? formatMoney(room.stakeAmount, shell.currencyOf(room.currency)) : "Free";
    const label = room.currency ? "See prizes" : "Join";
    return h(
      "li",
      { class: "row", "data-meaning": room.gameId },
      h(
        "div",
        { class: "grow" },
        h("div", { class: "truncate" }, h("bdi", {}, listNames(room.players))),
        h("div", { class: "muted small" }, `${stake} · ${room.players.length} of 4 seats`),
      ),
      button({ class: "compact", "aria-label": `${label}: table ${room.gameId}`, onclick: () => onPick(room) }, label),
    );
  };
  const list = live(
    h("div", {}, h("p", { class: "muted" }, "Loading…")),
    () => api(`/api/monopoly/rooms?currency=${shell.currency.code}`),
    (/** @type {Room[]} */ rooms) => {
      rememberListed(rooms);
      if (rooms.length > 0) return h("ul", { class: "rooms plain stack tight" }, rooms.map(row));
      return h("p", { class: "muted" }, "Nobody is waiting just now. A quick match opens a table for others to find.");
    },
  );
  return h("section", { class: "panel stack", "aria-label": "Public tables" }, h("h2", {}, "Public tables"), list);
}
