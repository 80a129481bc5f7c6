import { toDecimal } from "./money.js";
import { formatNumber } from "./text.js";

/**
 * What a bet gives back over time, in tenths of a percent. Rounded down, so that it never promises too much.
 * @param {bigint} stake
 * @param {bigint} win as paid: rounded, and capped
 * @param {bigint} ways in which it wins
 * @param {bigint} outOf
 */
export const returnOf = (stake, win, ways, outOf) => (1000n * win * ways) / (stake * outOf);

/** @param {bigint} tenths */
export const formatReturn = (tenths) => formatNumber(toDecimal(tenths, 3), { style: "percent", maximumFractionDigits: 1 });
