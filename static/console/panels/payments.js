// The wins and refunds that the operator's wallet has not accepted yet.

import { h } from "../../shared/dom.js";
import { button } from "../../shared/widgets.js";
import { count } from "../format.js";
import { card, facts, hint } from "../parts.js";
import { admin } from "../session.js";
import { callTable, retryButton } from "../wallet-calls.js";

/** @type {import("../panels.js").Panel} */
export const payments = {
  route: "payments",
  title: "Payments",
  icon: "wallet",
  permission: "view",
  async render({ reload }) {
    /** @type {{operatorWallet: boolean, queued: number, stuck: number, payments: import("../wallet-calls.js").WalletCall[]}} */
    const { operatorWallet, queued, stuck, payments } = await admin("payments");
    if (!operatorWallet) {
      return [card("Payments", null, h("p", { class: "empty" }, "Croupier's own wallet pays at once, so nothing is ever queued."))];
    }
    const actions = [
      button({ class: "compact", onclick: reload }, "Refresh"),
      queued > 0 && retryButton("Retry all", "payments/retry", reload),
    ];
    const totals = facts([
      ["Queued", count(queued)],
      ["Stuck for 5 minutes", count(stuck)],
    ]);
    const rule = hint("A payment is sent again by itself until the operator's wallet accepts it. A retry cannot pay twice.");
    return [
      card("Payments", actions, totals, rule),
      card("Failing payments", hint("The oldest 100"), callTable(payments, reload)),
    ];
  },
};
