// The wins and refunds that the operator's wallet has not accepted yet.

import { h } from "../../shared/dom.js";
import { messageOf } from "../../shared/toast.js";
import { notice } from "../../shared/widgets.js";
import { count } from "../format.js";
import { patch, poll } from "../live.js";
import { card, downloadButton, facts, hint } from "../parts.js";
import { admin } from "../session.js";
import { callTable, retryButton, verdictButtons } from "../wallet-calls.js";

/** @import { WalletCall } from "../wallet-calls.js" */

const REFRESH_MS = 3000;
const MAX_LISTED = 100;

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

/**
 * @param {{queued: number, stuck: number, held: number, payments: WalletCall[], heldPayments: WalletCall[]}} queue
 * @param {() => void} reload
 */
function cards({ queued, stuck, held, payments, heldPayments }, reload) {
  const totals = facts([
    ["Queued", count(queued)],
    ["Stuck for 5 minutes", count(stuck)],
  ]);
  const rule = hint("A payment is sent again by itself until the operator's wallet accepts it. A retry cannot pay twice.");
  const isCut = queued > payments.length && payments.length === MAX_LISTED;
  return [
    ...(held > 0 ? [heldCard(held, heldPayments, reload)] : []),
    card("Payments", queued > 0 && retryButton("Retry all", "payments/retry", reload), totals, rule),
    card("Failing payments", isCut && hint(`The oldest ${MAX_LISTED}`), callTable(payments, reload)),
  ];
}

/** @type {import("../panels.js").Panel} */
export const payments = {
  route: "payments",
  title: "Payments",
  icon: "wallet",
  permission: "view",
  async render({ signal, reload }) {
    const queue = await admin("payments");
    if (!queue.operatorWallet) {
      return [card("Payments", null, h("p", { class: "empty" }, "Croupier's own wallet pays at once, so nothing is ever queued."))];
    }
    const [problem, shown] = [h("div", { role: "status", hidden: true }), h("div", { class: "stack" }, cards(queue, reload))];
    poll(
      signal,
      REFRESH_MS,
      async () => patch(shown, cards(await admin("payments", { background: true }), reload)),
      (error) => {
        problem.hidden = !error;
        patch(problem, error ? [notice("warn", `This is out of date: ${messageOf(error)}`)] : []);
      },
    );
    return [problem, shown];
  },
};
