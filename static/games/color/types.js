// The shapes that the server sends.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { t } from "../../shared/text.js";

/** @import { Decimal } from "../../shared/money.js" */

/**
 * @typedef {"green" | "purple" | "red"} Color
 *
 * @typedef {object} Table
 * @property {string} id
 * @property {"lowest_total" | "random"} drawMode
 * @property {Decimal} winMultiplier
 * @property {number} periodDuration
 * @property {number} bettingDuration
 * @property {string[]} currencies
 *
 * @typedef {object} Period
 * @property {number} id
 * @property {string} table
 * @property {string} periodId
 * @property {string} startTime
 * @property {string} bettingEndTime
 * @property {string} endTime
 * @property {string} serverTime
 * @property {"active" | "betting_closed" | "completed"} status
 * @property {boolean} paused
 * @property {Color | null} winningColor
 * @property {Decimal} totalGreenBets
 * @property {Decimal} totalPurpleBets
 * @property {Decimal} totalRedBets
 * @property {string} currency
 * @property {number} decimals
 * @property {"lowest_total" | "random"} drawMode
 * @property {Decimal} winMultiplier
 * @property {Decimal} minBetAmount
 * @property {Decimal} maxBetAmount
 * @property {Decimal} maxWinAmount
 * @property {string} hashedServerSeed
 * @property {string} [serverSeed]
 * @property {string} [clientSeed]
 * @property {string} [completedAt]
 * @property {string} [nextStartTime]
 *
 * @typedef {object} Bet
 * @property {number} id
 * @property {string} table
 * @property {string} periodId
 * @property {number} gamePeriodId
 * @property {Color} color
 * @property {Decimal} amount
 * @property {string} currency
 * @property {"pending" | "won" | "lost" | "refunded"} status
 * @property {Decimal | null} winAmount
 */

export const CLASSIC = "classic";

/** @param {string} id a table that the operator has made goes by its id */
export const tableName = (id) =>
  id === CLASSIC || id === "fair" ? t(`color.table.${id}`) : id.charAt(0).toUpperCase() + id.slice(1).replaceAll("_", " ");

/** @param {Period} period */
export const totalsOf = (period) => ({
  green: period.totalGreenBets,
  purple: period.totalPurpleBets,
  red: period.totalRedBets,
});

/** @type {Color[]} in the order of the draw */
export const COLORS = ["green", "purple", "red"];

/** @param {Color} color */
export const colorName = (color) => t(`color.label.${color}`);

/** @param {Color} color as it reads inside a sentence */
export const colorWord = (color) => t(`color.word.${color}`);

/** Each colour has a shape too, for players who cannot tell them apart. */
const SHAPES = /** @type {const} */ ({ green: "circle", purple: "diamond", red: "triangle" });

/** @param {Color} color */
export const colorChip = (color) => h("span", { class: "disc chip", "data-color": color }, icon(SHAPES[color]));

/** @param {Color} color */
export const colorLabel = (color) => h("span", { class: "row" }, colorChip(color), h("span", {}, colorName(color)));
