// What went wrong, in the player's language. A refusal is worded from its code, never from the server's message.

import { ApiError } from "./api.js";
import { formatMoney } from "./money.js";
import { servedSite } from "./site.js";
import { formatNumber, hasText, t } from "./text.js";
import { formatDeadline, isEndless } from "./time.js";

/** @typedef {Record<string, string | number>} RefusalValues */

const AMOUNTS = ["amount", "remaining"];

/** @param {unknown} error an error, anything with `{code, values}`, or words that are a player's already */
export function wordsFor(error) {
  if (typeof error === "string") return error;
  const { code, values } = /** @type {{code?: unknown, values?: RefusalValues}} */ (error ?? {});
  if (typeof code === "string") return refusalWords(code, values ?? {});
  if (error instanceof ApiError) return error.reply ? t("error.refused") : error.message;
  if (!(error instanceof Error)) return t("error.refused");
  console.error(error);
  return t("error.inPage");
}

/**
 * @param {string} code
 * @param {RefusalValues} values
 */
function refusalWords(code, values) {
  if (!hasText(`refusal.${code}`)) return t("error.refused");
  if (values.until && isEndless(String(values.until)) && hasText(`break.endless.${code}`)) return t(`break.endless.${code}`);
  const shown = { ...values };
  if (values.until) shown.until = formatDeadline(String(values.until));
  for (const name of AMOUNTS) if (name in values) shown[name] = money(values[name], String(values.currency));
  const words = t(`refusal.${code}`, shown);
  return hasText(`limits.left.${values.period}`) ? `${t(`limits.left.${values.period}`, shown)} ${words}` : words;
}

/**
 * @param {string | number} amount
 * @param {string} code
 */
function money(amount, code) {
  const currency = servedSite.currencies.find((offered) => offered.code === code);
  return currency ? formatMoney(amount, currency) : `${formatNumber(amount)}\u00a0${code}`;
}
