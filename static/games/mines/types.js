// The shapes that the server sends.

import { formatAmount } from "../../shared/money.js";

/** @import { Decimal } from "../../shared/money.js" */

/**
 * @typedef {object} Round
 * @property {"in-game" | "win" | "lose"} status
 * @property {{amount: Decimal, bonusId?: string}} bet
 * @property {Decimal} coeff
 * @property {Decimal} winAmount
 * @property {number} minesCount
 * @property {number[]} openedCells
 * @property {number[]} [minesCells]
 * @property {number} [gameId] once it has ended
 * @property {Fairness} [fairness] likewise
 *
 * @typedef {object} Config
 * @property {Decimal} minBetAmount
 * @property {Decimal} maxBetAmount
 * @property {Decimal} maxWinAmount
 * @property {Decimal} defaultBetAmount
 * @property {Decimal[]} betPresets
 * @property {Record<string, Decimal[]>} multipliers
 *
 * @typedef {object} Bonus
 * @property {string} bonusId
 * @property {number} bonusAvailable
 * @property {"CREATED" | "ACTIVE" | "COMPLETED" | "EXPIRED" | "CANCELLED"} status
 * @property {Decimal} betAmount
 * @property {Decimal} winSum
 * @property {Decimal} [maxWinAmount] for all its rounds together
 * @property {string} expiresAt
 *
 * @typedef {object} HistoryRow
 * @property {number} gameId
 * @property {string} createdAt
 * @property {"win" | "lose" | "refunded"} status
 * @property {Decimal} betAmount
 * @property {Decimal} win
 * @property {string} [bonusId]
 * @property {Decimal} coeff
 * @property {number} minesCount
 * @property {number[]} openedCells
 * @property {number[]} minesCells
 * @property {Fairness} fairness
 *
 * @typedef {{serverSeed: string, hashedServerSeed: string, userSeed: string, nonce: number}} Fairness
 * @typedef {(payload: {limit: number, before?: number}) => Promise<HistoryRow[]>} LoadHistory
 */

export const CELLS = 25;

/** @param {Decimal} coeff */
export const formatMultiplier = (coeff) => `x${formatAmount(coeff, 2)}`;
