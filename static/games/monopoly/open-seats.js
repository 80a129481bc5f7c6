// The seats that wait for this account, wherever they were taken.

import { formatMoney } from "../../shared/money.js";
import { t } from "../../shared/text.js";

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
  const stage = started ? "running" : "waiting";
  if (!currency) return t(`monopoly.seat.free.${stage}`, { table: gameId });
  return t(`monopoly.seat.staked.${stage}`, { table: gameId, stake: formatMoney(stakeAmount, shell.currencyOf(currency)) });
}
