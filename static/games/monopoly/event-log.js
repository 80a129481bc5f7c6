// The event log. The server does not repeat it, so the tab keeps it through a reload.

import { byId, fill, h } from "../../shared/dom.js";
import { tabStore } from "../../shared/storage.js";
import { EXITS } from "./exits.js";
import { cents, formatCash, saleProceeds, withFee } from "./table.js";

/** @import { Message, Table } from "./table.js" */
/** @typedef {{name: string, color: string}} Name */
/** @typedef {(string | Name)[]} Line */

const LOG_KEY = "monopoly.log";
const MAX_LINES = 200;
const NEAR_END_PX = 40;
const BACK = "You are back at the table.";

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
export const who = ({ name, color }) => h("bdi", { class: "who", "--player": color }, name);

/** @param {Line} line */
const draw = (line) =>
  h(
    "p",
    {},
    line.map((part) => (typeof part === "string" ? part : who(part))),
  );

/**
 * Shows what this tab has logged for the seat, which is nothing for a new one.
 * @param {string} playerId
 */
export function openLog(playerId) {
  const stored = tabStore.get(LOG_KEY);
  lines = stored?.playerId === playerId ? stored.lines : [];
  fill(byId("log"), lines.map(draw));
  byId("log").scrollTop = byId("log").scrollHeight;
}

/**
 * @param {Table} table
 * @param {Message} message already applied to the table
 * @returns {Line | undefined}
 */
function describe(table, message) {
  const { playerId, blockName } = message;
  /** @type {(id: string, name?: string) => Name} */
  const named = (id, name = table.nameOf(id)) => ({ name, color: table.colorOf(id) });
  const player = named(playerId, message.playerName);
  switch (message.type) {
    case "GAME_CREATED":
      return [player, " opened the table."];
    case "PLAYER_JOINED":
      return [named(message.player.id), " joined."];
    case "GAME_STATE":
      return lines.at(-1)?.[0] === BACK ? undefined : [BACK];
    case "GAME_STARTED":
      return ["The game is on. ", named(message.currentPlayer.id), " goes first."];
    case "DICE_ROLLED":
      return [player, ` rolled ${message.diceRoll} and landed on ${message.landedBlock.name}.`];
    case "PASSED_GO":
      return [player, ` got ${formatCash(message.amount)} for reaching GO.`];
    case "CORNER_BLOCK_EFFECT": {
      const change = cents(message.amountChange);
      return [
        player,
        change > 0n
          ? ` collected ${formatCash(change)} on ${blockName}.`
          : ` paid a ${formatCash(-change)} fine at ${blockName}.`,
      ];
    }
    case "PROPERTY_BOUGHT":
      return [player, ` bought ${blockName} for ${formatCash(withFee(message.price))}.`];
    case "PROPERTY_PASSED":
      return [player, ` passed on ${blockName}.`];
    case "PROPERTY_SOLD":
      return [player, ` sold ${blockName} for ${formatCash(saleProceeds(message.block))}.`];
    case "RENT_PAID":
      return [
        named(message.payerId),
        ` paid ${formatCash(message.amount)} rent to `,
        named(message.ownerId),
        `, ${formatCash(withFee(message.amount))} with the bank's fee.`,
      ];
    case "TURN_TIMED_OUT":
      return message.outReason ? undefined : [player, " ran out of time, so the move was made for them."];
    case "PLAYER_BANKRUPT":
    case "PLAYER_DISCONNECTED": {
      if (table.player(playerId)) return [player, " lost their connection. The seat is held."];
      const { own, other } = EXITS[table.out.find(({ id }) => id === playerId)?.reason ?? "left"];
      return playerId === table.myId ? [own] : [player, other];
    }
    case "PLAYER_RECONNECTED":
      return playerId === table.myId ? undefined : [player, " is back."];
    case "GAME_ENDED":
      return message.winnerId
        ? [named(message.winnerId, message.winnerName), " wins."]
        : ["The table has closed."];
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
