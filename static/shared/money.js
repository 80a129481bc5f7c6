// Money is BigInt minor units here and decimal text on the wire. It is never a float.

import { decimalMark, formatNumber, isRightToLeft, NEUTRAL_GROUP, t } from "./text.js";

/** @typedef {{code: string, decimals: number}} Currency */
/** @typedef {string | number} Decimal as json.js reads it: text, or a whole number */

/** The currency of play money. */
export const DEMO = "DEMO";

/** @param {string} amount as the server sent it, with any number of decimals */
export const isZero = (amount) => !/[1-9]/.test(amount);

/**
 * Reads an amount that the server sent, such as "1.50", "-100" or "1e-8".
 * @param {Decimal} amount
 * @param {number} decimals
 */
export function toMinor(amount, decimals) {
  const isExact = typeof amount === "string" || Number.isSafeInteger(amount);
  const parts = isExact && /^(-?\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(String(amount));
  if (!parts) throw new Error(`${amount} is not an exact amount`);
  const [, whole, fraction = "", exponent = "0"] = parts;
  const shift = decimals + Number(exponent) - fraction.length;
  const digits = BigInt(whole + fraction);
  return shift >= 0 ? digits * 10n ** BigInt(shift) : digits / 10n ** BigInt(-shift);
}

/**
 * The wire form, such as "1234.50".
 * @param {bigint} minor
 * @param {number} decimals
 */
export function toDecimal(minor, decimals) {
  const digits = String(minor < 0n ? -minor : minor).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  return (minor < 0n ? "-" : "") + digits.slice(0, point) + (decimals > 0 ? `.${digits.slice(point)}` : "");
}

/**
 * For reading, such as "1 234.50", or "1.234,50" in Portuguese.
 * @param {bigint | Decimal} amount minor units, or as the server sent it
 * @param {number} decimals
 */
export function formatAmount(amount, decimals) {
  return formatNumber(toDecimal(typeof amount === "bigint" ? amount : toMinor(amount, decimals), decimals));
}

/**
 * As `formatAmount`, without zeros that say nothing: "0.5", "1 000". It groups with spaces, as "1.000" could be one.
 * @param {bigint | Decimal} amount
 * @param {number} decimals
 */
export function formatShort(amount, decimals) {
  const [whole, fraction = ""] = formatAmount(amount, decimals).split(decimalMark);
  const needed = fraction.replace(/0+$/, "");
  return whole.replace(/(\d)\D(?=\d)/g, `$1${NEUTRAL_GROUP}`) + (needed && decimalMark + needed);
}

/**
 * For a field, which must read it back as the same amount: "1234.50", or "1234,50".
 * @param {bigint} minor
 * @param {number} decimals
 */
export const formatTyped = (minor, decimals) => toDecimal(minor, decimals).replace(".", decimalMark);

/**
 * Holds a sign, a figure and a code in that order amid text that runs from right to left.
 * @param {string} text
 */
export const leftToRight = (text) => (isRightToLeft ? `\u2066${text}\u2069` : text);

/**
 * With its currency: "1 234.50 USD".
 * @param {bigint | Decimal} amount
 * @param {Currency} currency
 */
export const formatMoney = (amount, { code, decimals }) => leftToRight(`${formatAmount(amount, decimals)}\u00a0${code}`);

/**
 * With a plus for a gain: "+0.23 USD".
 * @param {bigint} minor
 * @param {Currency} currency
 */
export const formatChange = (minor, currency) => leftToRight((minor > 0n ? "+" : "") + formatMoney(minor, currency));

/**
 * What a stake returns at a multiplier, rounded down as the server does.
 * @param {bigint} minor
 * @param {Decimal} multiplier
 */
export const multiply = (minor, multiplier) => (minor * toMinor(multiplier, 8)) / 10n ** 8n;

/** @param {bigint[]} amounts */
export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0n);

const [ARABIC_DECIMAL, ARABIC_THOUSANDS, ARABIC_COMMA] = ["\u066b", "\u066c", "\u060c"];
/** Unseen, and copied along with an amount. */
const DIRECTION_MARKS = /[\u061c\u200e\u200f\u2066-\u2069]/g;

/**
 * Unicode keeps each script's digits in a run from 0 to 9.
 * @param {string} digit
 */
function digitValue(digit) {
  const point = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(point - before - 1))) before++;
  return String(before % 10);
}

/**
 * With the digits of any script as 0 to 9.
 * @param {string} text
 */
export const latinDigits = (text) => text.replace(/\p{Nd}/gu, digitValue);

/**
 * Reads what a person typed, in the digits of any script, whichever of comma and point they use for decimals.
 * "1,500" could be either of two amounts, so it comes back as a question.
 * @param {string} typed
 * @param {Currency} currency
 * @returns {{amount: bigint} | {candidates: bigint[]} | {error: string}}
 */
export function readTypedAmount(typed, { code, decimals }) {
  const text = latinDigits(typed.normalize("NFKC"))
    .replace(DIRECTION_MARKS, "")
    .replaceAll(ARABIC_COMMA, ",")
    .replaceAll(ARABIC_THOUSANDS, "'")
    .replace(ARABIC_DECIMAL, ".")
    .toUpperCase()
    .replace(code, "")
    .trim()
    .replace(/^\p{Sc}|\p{Sc}$/u, "")
    .trim();
  if (text === "") return { error: t("amount.missing") };
  if (/^[-\u2212]/.test(text)) return { error: t("amount.negative") };

  const asWhole = typed.includes(ARABIC_DECIMAL) ? null : wholeNumber(text);
  const [, before, mark, after] = /^(.*)([.,])(\d*)$/.exec(text) ?? [];
  const whole = mark && /\d/.test(text) && !before.includes(mark) ? wholeNumber(before || "0") : null;
  const fraction = after?.replace(/0+$/, "") ?? "";
  const fits = fraction.length <= decimals;
  const asDecimal = whole !== null && fits ? toMinor(`${whole}.${fraction}0`, decimals) : null;

  if (asWhole === null) {
    if (asDecimal !== null) return { amount: asDecimal };
    if (whole === null) return { error: t("amount.notDigits", { example: formatTyped(150n, 2) }) };
    return { error: tooFine({ code, decimals }) };
  }
  const grouped = toMinor(asWhole, decimals);
  if (whole === null) return { amount: grouped };
  // Where three decimals are ordinary, "1.500" is how a field itself writes one and a half, with the language's mark.
  if (asDecimal !== null && mark === decimalMark && decimals >= 3) return { amount: asDecimal };
  return { candidates: asDecimal === null ? [grouped] : [asDecimal, grouped] };
}

/** @param {Currency} currency */
export const tooFine = ({ code, decimals }) =>
  decimals === 0 ? t("amount.noDecimals", { currency: code }) : t("amount.tooFine", { currency: code, count: decimals });

/**
 * The digits of a whole number that is plain or properly grouped ("1,000,000", "10 000", "1,00,000"), else null.
 * @param {string} text
 */
function wholeNumber(text) {
  return /^(\d+|[1-9]\d{0,2}([.,' ])(\d{2,3}\2)*\d{3})$/.test(text) ? text.replace(/\D/g, "") : null;
}
