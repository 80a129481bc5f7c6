// How a player went out of the game, and what that leaves them with, in words.

import { formatMoney, toMinor } from "../../shared/money.js";
import { t } from "../../shared/text.js";
import { placeName } from "./names.js";

/** @typedef {"bankrupt" | "left" | "disconnected" | "missed_turns"} OutReason */

/** @param {OutReason} reason */
export const describeOwnExit = (reason) => t(`monopoly.exit.own.${reason}`);

/**
 * The place that this player has taken by going out, or would take by leaving now, and its prize.
 * @param {"out" | "leaving" | "left"} moment
 * @param {import("./table.js").Table} table
 */
export function describePlace(moment, table) {
  const { currency } = table;
  const place = placeName(table.myPlace);
  if (!currency) return t(`monopoly.placed.${moment}.free`, { place });
  const prize = toMinor(table.myPrize, currency.decimals);
  if (prize === 0n) return t(`monopoly.placed.${moment}.unpaid`, { place });
  return t(`monopoly.placed.${moment}.paid`, { place, prize: formatMoney(prize, currency) });
}
