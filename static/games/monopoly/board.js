// The ring of 14 spaces and the tokens on it.

import { animationPause, byId, fill, h, setAttributes } from "../../shared/dom.js";
import { formatList, t } from "../../shared/text.js";
import { shownName } from "./names.js";
import { squareName, squarePicture } from "./squares.js";
import { CORNER_CASH, formatCash } from "./table.js";

/** @import { Block, Table } from "./table.js" */

const HOP_MS = 150;
/** Column and row of each position, clockwise, on a grid 5 wide and 4 high. A phone turns it a quarter. */
const RING = [
  [4, 3],
  [3, 3],
  [2, 3],
  [1, 3],
  [0, 3],
  [0, 2],
  [0, 1],
  [0, 0],
  [1, 0],
  [2, 0],
  [3, 0],
  [4, 0],
  [4, 1],
  [4, 2],
];

const place = (/** @type {number} */ position) => ({ "--x": RING[position][0], "--y": RING[position][1] });

/** @type {Map<string, HTMLElement>} */
const tokens = new Map();

/**
 * A player's piece: their colour, with their initial so that colour is not the only sign.
 * @param {Table} table
 * @param {{id: string, name: string, bot?: boolean}} player
 */
export function piece(table, player) {
  const [initial = ""] = shownName(player);
  return h("span", { class: "disc piece", "--player": table.colorOf(player.id), "aria-hidden": true }, initial.toUpperCase());
}

export function clearBoard() {
  tokens.clear();
  fill(byId("tokens"));
  fill(byId("spaces"));
}

/** @param {Table} table */
export function renderBoard(table) {
  const spaces = byId("spaces");
  if (!spaces.hasChildNodes()) fill(spaces, table.board.map(drawSpace));
  const active = table.player(table.currentId)?.position;
  table.board.forEach((block, position) => {
    const space = /** @type {HTMLElement} */ (spaces.children[position]);
    const owner = table.ownerOf(block);
    const visitors = table.players.filter((player) => player.position === position).map(shownName);
    setAttributes(space, {
      "data-owned": Boolean(owner),
      "data-active": position === active,
      "--player": owner ? table.colorOf(owner.id) : "",
    });
    fill(
      /** @type {Element} */ (space.lastElementChild),
      owner && piece(table, owner),
      h("span", { class: "truncate" }, spaceNote(block, position, Boolean(owner))),
      h(
        "span",
        { class: "visually-hidden" },
        owner && ` ${t("monopoly.board.ownedBy", { player: shownName(owner) })}`,
        visitors.length > 0 && ` ${t("monopoly.board.here", { players: formatList(visitors) })}`,
      ),
    );
  });
  renderTokens(table);
}

/**
 * @param {Block} block
 * @param {number} position
 */
function drawSpace(block, position) {
  const square = squareName(block.name);
  const title = block.cornerBlock
    ? square
    : t("monopoly.board.terms", { square, price: formatCash(block.price), rent: formatCash(block.rent) });
  return h(
    "li",
    { class: "space", title, ...place(position) },
    squarePicture(block.name),
    h("strong", {}, square),
    h("span", { class: "row space-note" }),
  );
}

/**
 * @param {Block} block
 * @param {number} position
 * @param {boolean} isOwned
 */
function spaceNote(block, position, isOwned) {
  if (position === 0) return t("monopoly.board.collect", { amount: formatCash(CORNER_CASH) });
  if (block.cornerBlock) return t("monopoly.board.pay", { amount: formatCash(CORNER_CASH) });
  return isOwned ? t("monopoly.board.rent", { amount: formatCash(block.rent) }) : formatCash(block.price);
}

/** @param {Table} table */
function renderTokens(table) {
  for (const [id, token] of tokens) {
    if (table.player(id)) continue;
    token.remove();
    tokens.delete(id);
  }
  for (const player of table.players) {
    const token = tokens.get(player.id) ?? byId("tokens").appendChild(h("div", { class: "token" }));
    tokens.set(player.id, token);
    const sharing = table.players.filter((other) => other.position === player.position);
    fill(token, piece(table, player));
    setAttributes(token, {
      ...place(player.position),
      "--shift": sharing.indexOf(player) - (sharing.length - 1) / 2,
      "data-current": player.id === table.currentId,
    });
  }
}

/**
 * Walks a token space by space.
 * @param {import("./table.js").Player} player as they stood before the roll
 * @param {number} steps
 */
export async function walk(player, steps) {
  const token = tokens.get(player.id);
  for (let step = 1; token && step <= steps; step++) {
    setAttributes(token, { ...place((player.position + step) % RING.length), "--shift": 0 });
    await animationPause(HOP_MS);
  }
}
