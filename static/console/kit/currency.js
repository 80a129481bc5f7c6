// The currency in a dialog about a player's money.

import { formatAmount } from "../../shared/money.js";
import { optionsOf } from "./forms.js";
import { admin } from "./session.js";

/**
 * @typedef {object} CurrencyChoice
 * @property {import("./forms.js").Field} field
 * @property {(amount: string, currency: string) => string | null} words such as "50.00 USD", once both are given
 */

/**
 * The player's currencies, and then the other enabled ones. Only a player's sole account is chosen beforehand.
 * @param {import("./types.js").PlayerFile} [player] none for many players at once
 * @returns {Promise<CurrencyChoice>}
 */
export async function currencyChoice(player) {
  /** @type {{code: string, enabled: boolean, decimals: number}[]} */
  const all = await admin("currencies");
  const held = player?.balances.map(({ currency }) => currency) ?? [];
  const codes = new Set([...held, ...all.filter(({ enabled }) => enabled).map(({ code }) => code)]);
  return {
    field: {
      name: "currency",
      label: "Currency",
      value: held.length === 1 ? held[0] : "",
      options: optionsOf([...codes], (code) => (!player || held.includes(code) ? code : `${code} (no account yet)`)),
    },
    words(amount, currency) {
      const [text, decimals] = [amount.trim(), all.find(({ code }) => code === currency)?.decimals];
      if (text === "" || decimals === undefined) return null;
      const isExact = /^\d+(\.\d+)?$/.test(text) && (text.split(".")[1] ?? "").replace(/0+$/, "").length <= decimals;
      return `${isExact ? formatAmount(text, decimals) : text}\u00a0${currency}`;
    },
  };
}
