// The entrance's lists that change by themselves: the player's open seats, and the public tables.

import { api, ApiError } from "../../shared/api.js";
import { fill, h, needsDrawing } from "../../shared/dom.js";
import { formatMoney } from "../../shared/money.js";
import { t } from "../../shared/text.js";
import { button, notice } from "../../shared/widgets.js";
import { dialAhead } from "./line.js";
import { listNames } from "./names.js";
import { describeSeat, openSeats } from "./open-seats.js";
import { rememberListed } from "./proof.js";
import { MAX_SEATS } from "./table.js";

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
  async function refresh() {
    // After a failure the last list stays until the next try.
    const rows = await load().catch((error) => {
      if (!(error instanceof ApiError)) throw error;
    });
    // Drawing the same again would swallow a click.
    if (rows && needsDrawing(element, JSON.stringify(rows))) fill(element, draw(rows));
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
 * @param {string | null} launchedTo a table whose seat is resumed unasked
 */
export function seatList(shell, onResume, launchedTo) {
  let wanted = launchedTo?.toUpperCase();
  async function load() {
    const hangUp = wanted ? dialAhead() : null;
    try {
      const seats = await openSeats(shell);
      const own = seats.find(({ gameId }) => gameId === wanted);
      if (own) onResume(own);
      return seats;
    } finally {
      wanted = undefined;
      hangUp?.();
    }
  }
  return live(
    h("div", { class: "open-seats stack tight if-any" }),
    load,
    (seats) =>
      seats.map((seat) => {
        const resume = button({ class: "primary compact", onclick: () => onResume(seat) }, t("monopoly.seat.return"));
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
    const stake = room.currency ? formatMoney(room.stakeAmount, shell.currencyOf(room.currency)) : t("monopoly.free");
    const table = room.gameId;
    const [label, fullLabel] = room.currency
      ? [t("monopoly.listed.seePrizes"), t("monopoly.listed.seePrizesOf", { table })]
      : [t("monopoly.listed.join"), t("monopoly.listed.joinTable", { table })];
    const summary = t("monopoly.listed.summary", { stake, taken: room.players.length, seats: MAX_SEATS });
    return h(
      "li",
      { class: "row", "data-meaning": room.gameId },
      h(
        "div",
        { class: "grow" },
        h("div", { class: "truncate" }, listNames(room.players)),
        h("div", { class: "muted small" }, summary),
      ),
      button({ class: "compact", "aria-label": fullLabel, onclick: () => onPick(room) }, label),
    );
  };
  const list = live(
    h("div", {}, h("p", { class: "muted" }, t("common.loading"))),
    () => api(`/api/monopoly/rooms?currency=${shell.currency.code}`),
    (/** @type {Room[]} */ rooms) => {
      rememberListed(rooms);
      if (rooms.length > 0) return h("ul", { class: "rooms plain stack tight" }, rooms.map(row));
      return h("p", { class: "muted" }, t("monopoly.listed.empty"));
    },
  );
  const title = t("monopoly.listed.title");
  return h("section", { class: "panel stack", "aria-label": title }, h("h2", {}, title), list);
}
