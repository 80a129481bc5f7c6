// How a player went out of the game, and what that leaves them with, in words.

import { formatMoney, toMinor } from "../../shared/money.js";
import { PLACES } from "./split.js";

/** @typedef {"bankrupt" | "left" | "disconnected" | "missed_turns"} OutReason */

/** @type {Record<OutReason, {own: string, other: string}>} `other` follows a name */
export const EXITS = {
  bankrupt: { own: "You are bankrupt.", other: " is bankrupt." },
  left: { own: "You left the game.", other: " left the table." },
  disconnected: { own: "You lost your seat after being away too long.", other: " was away too long, and lost the seat." },
  missed_turns: {
    own: "You lost your seat after three missed turns.",
    other: " missed three turns, and lost the seat.",
  },
};

/**
 * The place that this player has taken by going out, or would take by leaving now, and its prize.
 * @param {import("./table.js").Table} table
 * @param {import("../../shared/money.js").Currency | null} currency
 */
export function describePlace(table, currency) {
  const seats = table.players.length + table.out.length;
  const outBefore = table.myExit ? table.out.indexOf(table.myExit) : table.out.length;
  const place = `${PLACES[seats - 1 - outBefore]} place`;
  if (!currency) return place;
  const prize = toMinor(table.split[seats][outBefore], currency.decimals);
  return prize > 0n ? `${place}, which pays ${formatMoney(prize, currency)} when the game ends` : `${place}, which pays nothing`;
}
