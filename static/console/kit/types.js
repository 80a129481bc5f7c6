// What a panel is, and the replies that more than one panel reads. /api/openapi.json has those in full.

/** @import { Child } from "../../shared/dom.js" */

/**
 * @typedef {object} Visit what `#/route/part/part?query` asks for
 * @property {string[]} parts
 * @property {URLSearchParams} query
 * @property {import("./view-state.js").ViewState} viewState
 * @property {AbortSignal} signal aborted when the panel is left
 */

/**
 * @typedef {object} Panel
 * @property {string} route
 * @property {string} title
 * @property {import("./session.js").Permission} permission
 * @property {import("../../shared/icons.js").IconName} [icon]
 * @property {string} [tab] for a panel without a tab, the route of the tab that it belongs to
 * @property {string} [group] panels of one group share a tab of that name, and choose among themselves below it
 * @property {boolean} [showsConcerns] the frame then leaves out its warnings
 * @property {(visit: Visit) => Promise<Child[]>} render
 */

/** @typedef {(view: Visit & {player: PlayerFile, currency: import("./currency.js").CurrencyChoice}) => Child | Promise<Child>} PlayerSection */
/** @typedef {{name: string, value: string}} Fact */
/** @typedef {{id: number, playerId: string, nickname: string, kind: string, blocked: boolean}} PlayerSummary */
/** @typedef {{bonusId: string, status: string, count: number, bonusAvailable: number, betAmount: string, winSum: string, currency: string, expiresAt: string, maxWinAmount?: string}} Bonus */
/** @typedef {PlayerSummary & {balances: {currency: string, balance: string}[], openRounds: Stake[], bonuses: Bonus[], restrictions: Restriction[], countries: {launch: string | null, seen: string | null}, erasedAt: string | null}} PlayerFile */
/** @typedef {{kind: string, setBy: string, until: string | null, currency: string | null, amount: string | null, who: string | null, at: string | null, reason: string | null}} Restriction */

/**
 * @typedef {object} Stake
 * @property {number} id
 * @property {string} game
 * @property {string} playerId
 * @property {string} nickname
 * @property {string} currency
 * @property {string} amount
 * @property {string | null} bonusId
 * @property {string} status
 * @property {string | null} payout
 * @property {string} openedAt
 * @property {string | null} choice
 */

/**
 * @typedef {object} Movement
 * @property {number} id
 * @property {string} type
 * @property {string} playerId
 * @property {string | null} game
 * @property {number | null} round
 * @property {string} currency
 * @property {string} change
 * @property {string | null} balanceBefore
 * @property {string | null} balanceAfter
 * @property {string} createdAt
 * @property {string | null} freeBet
 * @property {boolean} unconfirmed
 * @property {string | null} walletState
 */

/**
 * @typedef {object} Timeline
 * @property {string} kind "round", "transaction", or its game's `sharedRound`
 * @property {string} id
 * @property {string | null} game
 * @property {boolean} isOpen
 * @property {string} summary
 * @property {Fact[]} settings
 * @property {{verdict: "pending" | "passed" | "failed", differences: string[], hashedServerSeed: string | null, inputs: Fact[]} | null} seedCheck
 * @property {unknown} board for its game's console.js to draw
 * @property {Stake[]} stakes
 * @property {number} stakeCount
 * @property {import("./wallet-calls.js").WalletCall[]} walletCalls
 * @property {{at: string, text: string, transaction: Movement | null}[]} events
 */

export {};
