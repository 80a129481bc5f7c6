// The shapes that the server sends. Amounts are strings: see shared/json.js.

/**
 * @typedef {object} Round
 * @property {"in-game" | "win" | "lose"} status
 * @property {{amount: string, bonusId?: string}} bet
 * @property {number} coeff
 * @property {string} winAmount
 * @property {number} minesCount
 * @property {number[]} openedCells
 * @property {number[]} [minesCells]
 * @property {number} [gameId] once it has ended
 *
 * @typedef {object} Config
 * @property {string} minBetAmount
 * @property {string} maxBetAmount
 * @property {string} maxWinAmount
 * @property {string} defaultBetAmount
 * @property {string[]} betPresets
 * @property {Record<string, number[]>} multipliers
 *
 * @typedef {object} Bonus
 * @property {string} bonusId
 * @property {number} bonusAvailable
 * @property {"CREATED" | "ACTIVE" | "COMPLETED" | "EXPIRED" | "CANCELLED"} status
 * @property {string} betAmount
 * @property {string} winSum
 * @property {string} expiresAt
 *
 * @typedef {object} HistoryRow
 * @property {number} gameId
 * @property {string} createdAt
 * @property {"win" | "lose" | "refunded"} status
 * @property {string} betAmount
 * @property {string} win
 * @property {string} [bonusId]
 * @property {number} coeff
 * @property {number} minesCount
 * @property {number[]} minesCells
 * @property {{serverSeed: string, hashedServerSeed: string, userSeed: string, nonce: number}} fairness
 */

export const CELLS = 25;

/** @param {number} coeff */
export const formatMultiplier = (coeff) => `x${coeff.toFixed(2)}`;
