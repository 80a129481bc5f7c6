// A player's balances, and the cashier.

import { h } from "../../shared/dom.js";
import { randomHex } from "../../shared/random.js";
import { toast } from "../../shared/toast.js";
import { button, stats } from "../../shared/widgets.js";
import { amount, money } from "../format.js";
import { DECIMAL, formDialog, REASON } from "../forms.js";
import { card } from "../parts.js";
import { admin, may } from "../session.js";

/** @import { Field } from "../forms.js" */
/** @import { PlayerFile } from "../types.js" */

/** @type {Field} */
const DIRECTION = {
  name: "type",
  label: "Direction",
  options: [
    ["adjustment_credit", "Add to the balance"],
    ["adjustment_debit", "Take from the balance"],
  ],
};

/**
 * The enabled currencies, after those that the player has.
 * @param {PlayerFile} player
 * @returns {Promise<Field>}
 */
export async function currencyField({ balances }) {
  /** @type {{code: string, enabled: boolean}[]} */
  const all = await admin("currencies");
  const codes = new Set([
    ...balances.map(({ currency }) => currency),
    ...all.filter(({ enabled }) => enabled).map(({ code }) => code),
  ]);
  return { name: "currency", label: "Currency", options: [...codes].map((code) => [code, code]) };
}

/** @type {import("../sections.js").PlayerSection} */
export async function balances({ player, reload }) {
  const currency = may("pay") && (await currencyField(player));

  /**
   * @param {Field} currency
   * @param {string} action
   * @param {string} [type] asked for if not given
   */
  function openCashier(currency, action, type) {
    // One id for as long as the dialog is open: a second click, or a retry after a lost reply, moves nothing.
    const id = randomHex(16);
    formDialog({
      title: `${action}: ${player.nickname}`,
      fields: [
        ...(type ? [] : [DIRECTION]),
        currency,
        { name: "amount", label: "Amount", attributes: DECIMAL },
        REASON,
      ],
      action,
      submit: async (values) => {
        const after = await admin("transfers", { body: { id, playerId: player.playerId, type, ...values } });
        toast(`Done. The balance is ${money(after.balance, after.currency)}.`, "good");
        reload();
      },
    });
  }

  const actions =
    currency &&
    [["Deposit", "deposit"], ["Withdraw", "withdrawal"], ["Adjust"]].map(([action, type]) =>
      button({ class: "compact", onclick: () => openCashier(currency, action, type) }, action),
    );
  const held =
    player.balances.length > 0
      ? stats(player.balances.map((row) => [row.currency, amount(row.balance)]))
      : h("p", { class: "empty" }, "No balance yet.");
  return card("Balances", actions, h("div", { class: "roomy" }, held));
}
