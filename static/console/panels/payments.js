// The wins and refunds that the operator's wallet has not accepted yet.

import { h } from "../../shared/dom.js";
import { button } from "../../shared/widgets.js";
import { count } from "../format.js";
import { card, downloadButton, facts, hint } from "../parts.js";
import { admin } from "../session.js";
import { callTable, retryButton, verdictButtons } from "../wallet-calls.js";

/** @import { WalletCall } from "../wallet-calls.js" */

/**
 * @param {number} total
 * @param {WalletCall[]} oldest
 * @param {() => void} reload
 */
const heldCard = (total, oldest, reload) =>
  card(
    `Held after a restore: ${count(total)}`,
    [downloadButton("CSV", "payments/held?format=csv"), ...(verdictButtons("all held payments", null, reload) || [])],
    hint(
      "These bets were open in the backup, and the lost server may have closed them since. Look each up in your wallet: ",
      "release it if it is still open there, and drop it if it is closed.",
      total > oldest.length && ` The oldest ${oldest.length} are shown; the CSV has all.`,
    ),
    callTable(oldest, reload),
  );

/** @type {import("../panels.js").Panel} */
export const payments = {
  route: "payments",
  title: "Payments",
  icon: "wallet",
  permission: "view",
  async render({ reload }) {
    /** @type {{operatorWallet: boolean, queued: number, stuck: number, held: number, payments: WalletCall[], heldPayments: WalletCall[]}} */
    const { operatorWallet, queued, stuck, held, payments, heldPayments } = await admin("payments");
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
      held > 0 && heldCard(held, heldPayments, reload),
      card("Payments", actions, totals, rule),
      card("Failing payments", hint("The oldest 100"), callTable(payments, reload)),
    ];
  },
};
