import { DEMO, formatAmount, isZero, sum, toDecimal, toMinor } from "../../shared/money.js";

/** @import { Decimal } from "../../shared/money.js" */

/** @type {Record<string, string>} */
export const LIMIT_NAMES = {
  dailyLoss: "Daily loss limit",
  weeklyLoss: "Weekly loss limit",
  monthlyLoss: "Monthly loss limit",
  timeoutUntil: "Time-out",
  excludedUntil: "Exclusion",
};

/** @type {Record<string, string>} */
const MOVEMENT_NAMES = {
  stake: "Stake",
  settled: "Payout",
  refunded: "Refund",
  void: "Unconfirmed bet undone",
  deposit: "Deposit",
  withdrawal: "Withdrawal",
  adjustment: "Adjustment",
};

const COUNTRIES = new Intl.DisplayNames("en", { type: "region" });
const TIME = /** @type {const} */ ({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** @param {Intl.DateTimeFormatOptions} options */
function timeFormat(options) {
  const { format } = new Intl.DateTimeFormat(undefined, options);
  return (/** @type {string | number} */ time) => format(new Date(time));
}

export const minute = timeFormat(TIME);
export const instant = timeFormat({ ...TIME, second: "2-digit", fractionalSecondDigits: 3 });
export const moment = timeFormat({ year: "numeric", month: "short", day: "numeric", ...TIME, second: "2-digit" });
/** For a time near enough to need no year. */
export const shortMoment = timeFormat({ month: "short", day: "numeric", ...TIME });
export const day = timeFormat({ dateStyle: "full" });

/** @param {Decimal} text an amount as the server pads it */
export const decimalsOf = (text) => String(text).split(".")[1]?.length ?? 0;

/** @param {Decimal} text */
export const amount = (text) => formatAmount(text, decimalsOf(text));

/**
 * @param {string} text
 * @param {string} currency
 */
export const money = (text, currency) => `${amount(text)}\u00a0${currency}`;

/** @param {string[]} texts amounts of one currency, at least one */
export function total(texts) {
  const decimals = decimalsOf(texts[0]);
  return toDecimal(sum(texts.map((text) => toMinor(text, decimals))), decimals);
}

/**
 * Each currency once, real money first.
 * @param {{currency: string}[]} rows
 */
export const currenciesOf = (rows) =>
  [...new Set(rows.map((row) => row.currency))].sort((a, b) => Number(a === DEMO) - Number(b === DEMO) || a.localeCompare(b));

/**
 * Such as "1 player" or "1 200 players".
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} code of ISO 3166-1 */
export const countryName = (code) => COUNTRIES.of(code) ?? code;

/** @param {{reportZone: string, reportOffset: string}} controls */
export function dayRule({ reportZone, reportOffset }) {
  const offset = reportOffset === "+00:00" ? "UTC" : `UTC${reportOffset}`;
  return `Days begin at midnight${reportZone === reportOffset ? `, ${offset}` : ` in ${reportZone} (now ${offset})`}.`;
}

/** @param {import("./types.js").Movement} movement */
export function movementName({ type, change, freeBet, unconfirmed }) {
  if (type === "stake" && unconfirmed) return "Unconfirmed bet";
  if (type === "stake" && freeBet) return `Free bet of ${amount(freeBet)}`;
  if (type === "settled" && isZero(change)) return "Loss";
  if (type === "settled" && freeBet) return "Free bet's win";
  return type === "refunded" && freeBet ? "Free bet given back" : (MOVEMENT_NAMES[type] ?? type);
}

/** @param {import("./types.js").Stake} stake */
export function stakeName({ status, bonusId }) {
  if (status === "reserved" || status === "void") return "unconfirmed bet";
  return bonusId === null ? "stake" : "free bet";
}

/** @param {Decimal} figure */
export function count(figure) {
  const value = Number(figure);
  return Number.isInteger(value) ? formatAmount(BigInt(value), 0) : value.toFixed(1);
}

/** @param {Decimal} figure microseconds */
export function micros(figure) {
  const value = Number(figure);
  if (value < 1000) return `${Math.round(value)}\u00a0µs`;
  const [scaled, unit] = value < 1e6 ? [value / 1e3, "ms"] : [value / 1e6, "s"];
  return `${scaled < 10 ? Number(scaled.toFixed(1)) : Math.round(scaled)}\u00a0${unit}`;
}

/** @param {number} seconds */
export function age(seconds) {
  if (seconds < 120) return `${seconds}\u00a0s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)}\u00a0min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}\u00a0h` : `${Math.floor(seconds / 86_400)}\u00a0d`;
}
