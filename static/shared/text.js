// The page's words, from the catalogue of its language, and its numbers and lists, from Intl.

import { pageLanguage } from "./language.js";
import { sleep } from "./sleep.js";

/** @import { Child } from "./dom.js" */
/** @typedef {Record<string, string | number | bigint | null | undefined>} Values */

const RETRY_MS = 2000;
const PLACEHOLDER = /\{(\w+)\}/;

export const language = pageLanguage.code;
export const isRightToLeft = pageLanguage.dir === "rtl";
/** For Intl. Browsers disagree on which digits Arabic has, and a board's figures must match the text beside them. */
export const locale = `${language}-u-nu-latn`;

document.documentElement.lang = language;
document.documentElement.dir = pageLanguage.dir;

/** @returns {Promise<Map<string, string>>} */
async function loadCatalogue() {
  // The fingerprinted address is gone if the server was upgraded meanwhile.
  for (let url = pageLanguage.url; ; url = `/text/${language}.json`) {
    const texts = await fetch(url)
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (texts) return new Map(Object.entries(texts));
    await sleep(RETRY_MS);
  }
}

const catalogue = await loadCatalogue();
const plurals = new Intl.PluralRules(locale);
const plainNumbers = new Intl.NumberFormat(locale);

export const decimalMark = plainNumbers.formatToParts(0.5).find(({ type }) => type === "decimal")?.value ?? ".";
/** Groups thousands without suggesting a decimal mark to anyone. */
export const NEUTRAL_GROUP = "\u00a0";

/** @param {string} key */
export const hasText = (key) => catalogue.has(key) || catalogue.has(`${key}.other`);

/**
 * The text's pieces: words at the even places, and the names of placeholders at the odd ones.
 * @param {string} key
 * @param {unknown} count
 */
function piecesOf(key, count) {
  const form = count === undefined ? undefined : catalogue.get(`${key}.${plurals.select(Number(count))}`);
  const text = form ?? catalogue.get(key) ?? catalogue.get(`${key}.other`);
  if (text === undefined) console.error(`The catalogue has no ${key}`);
  return (text ?? key).split(PLACEHOLDER);
}

/** @param {Values[string] | false} value */
function wordFor(value) {
  if (typeof value === "number" || typeof value === "bigint") return formatNumber(value);
  // A Latin name or code must not reorder the sentence around it.
  return isRightToLeft && value ? `\u2068${value}\u2069` : value || "";
}

/**
 * A text of the catalogue. A number among the values is formatted, so pass an id as a string. `count` picks a plural.
 * @param {string} key
 * @param {Values} [values]
 */
export function t(key, values = {}) {
  return piecesOf(key, values.count)
    .map((piece, index) => (index % 2 ? wordFor(values[piece]) : piece))
    .join("");
}

/**
 * As `t`, where a value may be a node.
 * @param {string} key
 * @param {Record<string, Child | bigint>} values
 * @returns {Child[]}
 */
export function tNodes(key, values) {
  return piecesOf(key, values.count).map((piece, index) => {
    const value = values[piece];
    return index % 2 === 0 ? piece : value instanceof Node ? value : wordFor(value);
  });
}

/**
 * A decimal string keeps its decimal places, and without options is exact at any length.
 * @param {number | bigint | string} value
 * @param {Intl.NumberFormatOptions} [options]
 * @returns {string}
 */
export function formatNumber(value, options) {
  if (typeof value !== "string") return joinParts(options ? new Intl.NumberFormat(locale, options) : plainNumbers, value);
  const [, sign, whole, fraction = ""] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(value) ?? [];
  if (!whole) return formatNumber(Number(value), options);
  if (options) {
    const isRounded = "minimumFractionDigits" in options || "maximumFractionDigits" in options;
    const places = Math.max(0, Math.min(fraction.length - (options.style === "percent" ? 2 : 0), 20));
    return formatNumber(Number(value), isRounded ? options : { minimumFractionDigits: places, ...options });
  }
  // Safari 15 would round a string to a float, but takes a BigInt.
  const digits = joinParts(plainNumbers, BigInt(whole)) + (fraction && decimalMark + fraction);
  return sign ? `${isRightToLeft ? "\u200e" : ""}\u2212${digits}` : digits;
}

/**
 * English is read in countries of either decimal mark, so it groups with neither.
 * @param {Intl.NumberFormat} format
 * @param {number | bigint} value
 */
function joinParts(format, value) {
  const parts = format.formatToParts(value);
  return parts.map((part) => (part.type === "group" && language === "en" ? NEUTRAL_GROUP : part.value)).join("");
}

/**
 * "a, b and c".
 * @param {string[]} items
 */
export const formatList = (items) => new Intl.ListFormat(language === "en" ? "en-GB" : locale).format(items);

/** Words the elements of the page's HTML that name a key in `data-text`, `data-label` or `data-placeholder`. */
export function applyTexts() {
  /** @type {(name: string, apply: (element: Element, text: string) => void) => void} */
  const each = (name, apply) => {
    for (const element of document.querySelectorAll(`[${name}]`)) apply(element, t(element.getAttribute(name) ?? ""));
  };
  each("data-text", (element, text) => (element.textContent = text));
  each("data-label", (element, text) => element.setAttribute("aria-label", text));
  each("data-placeholder", (element, text) => element.setAttribute("placeholder", text));
}
