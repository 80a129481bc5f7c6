// The sections of a player's page, and those that follow a timeline, in order.

import { balances } from "./player/balances.js";
import { changes } from "./player/changes.js";
import { freeBets } from "./player/free-bets.js";
import { limits } from "./player/limits.js";
import { openRounds } from "./player/open-rounds.js";
import { transactions } from "./player/transactions.js";
import { walletCalls } from "./wallet-calls.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { PlayerFile, Timeline } from "./types.js" */
/** @typedef {(view: import("./panels.js").Visit & {player: PlayerFile}) => Child | Promise<Child>} PlayerSection */
/** @typedef {(view: {timeline: Timeline, reload: () => void}) => Child | Promise<Child>} TimelineSection */

/** @type {PlayerSection[]} */
export const PLAYER_SECTIONS = [balances, openRounds, limits, transactions, freeBets, changes];

/** @type {TimelineSection[]} */
export const TIMELINE_SECTIONS = [walletCalls];
