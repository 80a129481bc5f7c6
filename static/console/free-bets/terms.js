// The terms of a grant, to one player or to many.

import { DAY_MS } from "../../shared/time.js";
import { DECIMAL, REASON, refusal } from "../kit/forms.js";

/** @import { CurrencyChoice } from "../kit/currency.js" */

const WEEK_MS = 7 * DAY_MS;

/** As a `datetime-local` field wants it. */
function inAWeek() {
  const then = new Date(Date.now() + WEEK_MS);
  return new Date(then.getTime() - then.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/**
 * @param {CurrencyChoice} currency
 * @returns {import("../kit/forms.js").Field[]}
 */
export const termFields = (currency) => [
  currency.field,
  { name: "count", label: "Number of bets", attributes: { inputmode: "numeric" } },
  { name: "betAmount", label: "Stake of each", attributes: DECIMAL },
  { name: "maxWinAmount", label: "Win cap (optional)", hint: "Per player, in all.", optional: true, attributes: DECIMAL },
  { name: "expiresAt", label: "Expiry", value: inAWeek(), attributes: { type: "datetime-local" } },
  { name: "campaign", label: "Campaign (optional)", optional: true, attributes: { maxlength: 64 } },
  REASON,
];

/**
 * For the button, such as "Grant 3 free bets of 1.00 USD to Luisa".
 * @param {Record<string, string>} values
 * @param {CurrencyChoice} currency
 * @param {string} whom
 */
export function termsWords(values, currency, whom) {
  const count = values.count.trim();
  const [stake, cap] = [values.betAmount, values.maxWinAmount].map((amount) => currency.words(amount, values.currency));
  if (!count || !stake) return "Grant";
  return `Grant ${count} free ${count === "1" ? "bet" : "bets"} of ${stake} to ${whom}${cap ? `, to win at most ${cap}` : ""}`;
}

/** @param {Record<string, string>} values */
export function termsBody({ count, expiresAt, maxWinAmount, campaign, ...rest }) {
  if (!/^\d{1,9}$/.test(count.trim())) throw refusal("count", "Use a whole number.");
  return {
    ...rest,
    count: Number(count),
    expiresAt: new Date(expiresAt),
    maxWinAmount: maxWinAmount.trim() || undefined,
    campaign: campaign.trim() || undefined,
  };
}
