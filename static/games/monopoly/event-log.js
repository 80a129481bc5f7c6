// The event log. The server does not repeat it, so the tab keeps it through a reload.

import { byId, fill, h } from "../../shared/dom.js";
import { tabStore } from "../../shared/storage.js";
import { t, tNodes } from "../../shared/text.js";
import { shownName } from "./names.js";
import { squareName } from "./squares.js";
import { cents, formatCash, saleProceeds, withFee } from "./table.js";

/** @import { Message, Table } from "./table.js" */
/** @typedef {import("./names.js").Named & {color: string}} Name */

/**
 * @typedef {object} Line kept without its words, since the reload may be into another language
 * @property {string} key
 * @property {Name} [player]
 * @property {Name} [owner]
 * @property {string} [square] as on the wire
 * @property {number} [face]
 * @property {string} [amount] in cents
 * @property {string} [total] in cents
 */

const LOG_KEY = "monopoly-events";
const MAX_LINES = 200;
const NEAR_END_PX = 40;
const BACK = "monopoly.log.youAreBack";

/** @type {Line[]} */
let lines = [];

/**
 * Follows the newest line, unless the player is reading further up. The feed must be showing.
 * @param {HTMLElement} feed
 * @param {HTMLElement} line
 */
export function append(feed, line) {
  const following = feed.scrollHeight - feed.scrollTop - feed.clientHeight < NEAR_END_PX;
  feed.append(line);
  if (feed.children.length > MAX_LINES) feed.firstElementChild?.remove();
  if (following) feed.scrollTop = feed.scrollHeight;
}

/** @param {Name} name */
export const who = (name) =>
  h("bdi", { class: "who", "--player": name.color }, shownName(name) || t("monopoly.player.unknown"));

/** @param {Line} line */
function draw({ key, player, owner, square, face, amount, total }) {
  const values = {
    player: player && who(player),
    owner: owner && who(owner),
    square: square && squareName(square),
    face,
    amount: amount && formatCash(BigInt(amount)),
    total: total && formatCash(BigInt(total)),
  };
  return h("p", {}, tNodes(key, values));
}

/**
 * Shows what this tab has logged for the seat, which is nothing for a new one.
 * @param {string} playerId
 */
export function openLog(playerId) {
  const stored = tabStore.get(LOG_KEY);
  lines = stored?.playerId === playerId ? stored.lines : [];
  fill(byId("log"), lines.map(draw));
}

/**
 * @param {Table} table
 * @param {Message} message already applied to the table
 * @returns {Line | undefined}
 */
function describe(table, message) {
  const { playerId, blockName: square } = message;
  /** @type {(id: string, name?: string) => Name} */
  const named = (id, name = "") => {
    const seat = table.seatOf(id);
    return { name: seat?.name ?? name, bot: seat?.bot, color: table.colorOf(id) };
  };
  const player = named(playerId, message.playerName);
  switch (message.type) {
    case "GAME_CREATED":
      return { key: "monopoly.log.opened", player };
    case "PLAYER_JOINED":
      return { key: "monopoly.log.joined", player: named(message.player.id) };
    case "GAME_STATE":
      return lines[lines.length - 1]?.key === BACK ? undefined : { key: BACK };
    case "GAME_STARTED":
      return { key: "monopoly.log.started", player: named(message.currentPlayer.id) };
    case "DICE_ROLLED":
      return { key: "monopoly.log.rolled", player, face: message.diceRoll, square: message.landedBlock.name };
    case "PASSED_GO":
      return { key: "monopoly.log.lapped", player, square: "GO", amount: String(cents(message.amount)) };
    case "CORNER_BLOCK_EFFECT": {
      const change = cents(message.amountChange);
      return change > 0n
        ? { key: "monopoly.log.collected", player, square, amount: String(change) }
        : { key: "monopoly.log.fined", player, square, amount: String(-change) };
    }
    case "PROPERTY_BOUGHT":
      return { key: "monopoly.log.bought", player, square, amount: String(withFee(message.price)) };
    case "PROPERTY_PASSED":
      return { key: "monopoly.log.passed", player, square };
    case "PROPERTY_SOLD":
      return { key: "monopoly.log.sold", player, square, amount: String(saleProceeds(message.block)) };
    case "RENT_PAID":
      return {
        key: "monopoly.log.paidRent",
        player: named(message.payerId),
        owner: named(message.ownerId),
        amount: String(cents(message.amount)),
        total: String(withFee(message.amount)),
      };
    case "TURN_TIMED_OUT":
      return message.outReason ? undefined : { key: "monopoly.log.timedOut", player };
    case "PLAYER_BANKRUPT":
    case "PLAYER_DISCONNECTED": {
      if (table.player(playerId)) return { key: "monopoly.log.away", player };
      const reason = table.out.find(({ id }) => id === playerId)?.reason ?? "left";
      return playerId === table.myId ? { key: `monopoly.exit.own.${reason}` } : { key: `monopoly.exit.other.${reason}`, player };
    }
    case "PLAYER_RECONNECTED":
      return playerId === table.myId ? undefined : { key: "monopoly.log.back", player };
    case "GAME_ENDED":
      return message.winnerId
        ? { key: "monopoly.log.won", player: named(message.winnerId, message.winnerName) }
        : { key: "monopoly.log.closed" };
  }
}

/**
 * @param {Table} table
 * @param {Message} message already applied to the table
 */
export function record(table, message) {
  const line = describe(table, message);
  if (!line) return;
  lines = [...lines, line].slice(-MAX_LINES);
  tabStore.set(LOG_KEY, { playerId: table.myId, lines });
  append(byId("log"), draw(line));
}
