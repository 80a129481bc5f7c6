// A player's balances, and the cashier.

import { h } from "../../shared/dom.js";
import { toast } from "../../shared/toast.js";
import { button, emptyNote, stats } from "../../shared/widgets.js";
import { amount, money } from "../kit/format.js";
import { DECIMAL, REASON } from "../kit/forms.js";
import { orderDialog } from "../kit/orders.js";
import { card } from "../kit/parts.js";
import { may } from "../kit/session.js";

/** @import { Field } from "../kit/forms.js" */

/** @type {Field} */
const DIRECTION = {
  name: "type",
  label: "Direction",
  value: "",
  options: { adjustment_credit: "Add to the balance", adjustment_debit: "Take from the balance" },
};

/** @type {Record<string, [verb: string, preposition: string]>} */
const ORDER_WORDS = {
  deposit: ["Deposit", "for"],
  withdrawal: ["Withdraw", "for"],
  adjustment_credit: ["Add", "to"],
  adjustment_debit: ["Take", "from"],
};

/** @type {import("../kit/types.js").PlayerSection} */
export function balances({ player, currency }) {
  const { playerId, nickname } = player;

  /**
   * @param {string} name
   * @param {string} [type] asked for if not given
   */
  const openCashier = (name, type) =>
    orderDialog({
      playerId,
      title: `${name}: ${nickname}`,
      fields: [
        ...(type ? [] : [DIRECTION]),
        currency.field,
        { name: "amount", label: "Amount", attributes: DECIMAL },
        REASON,
      ],
      action: (values) => {
        const [sum, words] = [currency.words(values.amount, values.currency), ORDER_WORDS[type ?? values.type]];
        return sum && words ? `${words[0]} ${sum} ${words[1]} ${nickname}` : name;
      },
      path: "transfers",
      body: (values, id) => ({ id, playerId, type, ...values }),
      done: (after) => toast(`Done. The balance is ${money(after.balance, after.currency)}.`, "good"),
    });

  const actions =
    may("pay") &&
    [["Deposit", "deposit"], ["Withdraw", "withdrawal"], ["Adjust"]].map(([action, type]) =>
      button({ class: "compact", onclick: () => openCashier(action, type) }, action),
    );
  const held =
    player.balances.length > 0
      ? stats(player.balances.map((row) => [row.currency, amount(row.balance)]))
      : emptyNote("No balance yet.");
  return card("Balances", actions, h("div", { class: "roomy" }, held));
}
