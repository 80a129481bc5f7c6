// The event log and the chat.

import { byId, fill, h } from "../shared/dom.js";
import { cents, formatCash, saleProceeds, withFee } from "./table.js";

/** @import { Message, Table } from "./table.js" */

const MAX_LINES = 200;
const NEAR_END_PX = 40;

/**
 * @param {string} id
 * @param {HTMLElement} line
 */
function append(id, line) {
  const feed = byId(id);
  const following = feed.scrollHeight - feed.scrollTop - feed.clientHeight < NEAR_END_PX;
  feed.append(line);
  if (feed.children.length > MAX_LINES) feed.firstElementChild?.remove();
  if (following) feed.scrollTop = feed.scrollHeight;
}

export function clearFeeds() {
  fill(byId("log"));
  fill(byId("chat"));
}

/**
 * @param {Table} table
 * @param {string} id
 * @param {string} [name]
 */
const who = (table, id, name = table.nameOf(id)) => h("bdi", { class: "who", "--player": table.colorOf(id) }, name);

/**
 * @param {Table} table
 * @param {Message} message already applied to the table
 * @returns {(Node | string)[] | undefined}
 */
function describe(table, message) {
  const { playerId, blockName } = message;
  const player = who(table, playerId, message.playerName);
  switch (message.type) {
    case "GAME_CREATED":
      return [player, " opened the table."];
    case "PLAYER_JOINED":
      return [who(table, message.player.id), " joined."];
    case "GAME_STATE":
      return ["You are back at the table."];
    case "GAME_STARTED":
      return ["The game is on. ", who(table, message.currentPlayer.id), " goes first."];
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
        who(table, message.payerId),
        ` paid ${formatCash(message.amount)} rent to `,
        who(table, message.ownerId),
        ".",
      ];
    case "TURN_TIMED_OUT":
      return [player, " ran out of time, so the move was made for them."];
    case "PLAYER_BANKRUPT":
      return [player, " is bankrupt."];
    case "PLAYER_DISCONNECTED":
      return table.player(playerId)
        ? [player, " lost their connection. The seat is held."]
        : [player, " left the table."];
    case "PLAYER_RECONNECTED":
      return playerId === table.myId ? undefined : [player, " is back."];
    case "GAME_ENDED":
      return message.winnerId
        ? [who(table, message.winnerId, message.winnerName), " wins."]
        : ["The table has closed."];
  }
}

/**
 * @param {Table} table
 * @param {Message} message already applied to the table
 */
export function record(table, message) {
  /** @param {Message} line */
  const say = (line) =>
    append("chat", h("p", {}, who(table, line.playerId, line.playerName), ": ", h("bdi", {}, line.message)));
  if (message.type === "MESSAGE") say(message);
  if (message.type === "GAME_STATE") {
    fill(byId("chat"));
    message.chat.forEach(say);
  }
  const parts = describe(table, message);
  if (parts) append("log", h("p", {}, parts));
}
