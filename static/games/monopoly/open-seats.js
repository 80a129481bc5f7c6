// The seats that wait for this account, wherever they were taken.

import { formatMoney } from "../../shared/money.js";

/** @import { Shell } from "../../shell/shell.js" */
/** @typedef {{gameId: string, playerId: string, started: boolean, stakeAmount: string, currency: string | null}} OpenSeat */

/**
 * @param {Shell} shell
 * @returns {Promise<OpenSeat[]>}
 */
export const openSeats = (shell) => shell.api("/api/monopoly/seats");

/**
 * @param {Shell} shell
 * @param {OpenSeat} seat
 */
export function describeSeat(shell, { gameId, started, stakeAmount, currency }) {
  const stake = currency ? `, with ${formatMoney(stakeAmount, shell.currencyOf(currency))} staked` : "";
  return `You have a seat at table ${gameId}${stake}. The game ${started ? "is under way" : "has not started"}.`;
}
