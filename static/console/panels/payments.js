// The wins and refunds that the operator's wallet has not accepted yet, and the stakes that could not be closed.

import { h } from "../../shared/dom.js";
import { dataTable, emptyNote, hint } from "../../shared/widgets.js";
import { count, moment } from "../kit/format.js";
import { changeButton, REASON } from "../kit/forms.js";
import { gameName } from "../kit/games.js";
import { card, downloadButton, facts, timelineLink } from "../kit/parts.js";
import { liveView } from "../kit/polling.js";
import { admin, may } from "../kit/session.js";
import { callTable, retryButton, heldPaymentButtons } from "../kit/wallet-calls.js";

/** @import { WalletCall } from "../kit/wallet-calls.js" */
/** @typedef {{stakeId: number, game: string, cause: string, since: string}} SetAside */

const REFRESH_MS = 3000;
const MAX_LISTED = 100;

/**
 * @param {number} total
 * @param {WalletCall[]} oldest
 */
const heldCard = (total, oldest) =>
  card(
    `Held after a restore: ${count(total)}`,
    [downloadButton("CSV", "payments/held?format=csv"), ...(heldPaymentButtons("all held payments", null) || [])],
    hint(
      "These bets were open in the backup, and the lost server may have closed them since. Look each up in your wallet: ",
      "release it if it is still open there, and drop it if it is closed.",
      total > oldest.length && ` The oldest ${oldest.length} are shown; the CSV has all.`,
    ),
    callTable(oldest),
  );

/** @param {SetAside} stake */
function refundButton({ stakeId }) {
  const refund = {
    title: `Refund round ${stakeId}`,
    text: "The stake goes back to the player, and whatever the round won is not paid. This cannot be undone.",
    fields: [REASON],
    action: "Refund",
    danger: true,
    done: "Refunded",
    submit: (/** @type {object} */ body) => admin(`stakes/${stakeId}/refund`, { body }),
  };
  return may("pay") && changeButton("Refund", refund, { "data-key": stakeId });
}

/** @param {SetAside[]} stakes */
function setAsideCard(stakes) {
  const table = dataTable({
    label: "Stakes set aside",
    rows: stakes,
    columns: [
      {
        title: "Stake, and why it is open",
        class: "text",
        cell: ({ stakeId, game, cause, since }) => [
          timelineLink("round", stakeId),
          h("p", {}, cause),
          hint(`${gameName(game)}, since ${moment(since)}`),
        ],
      },
      { title: "Action", class: "number", cell: refundButton },
    ],
  });
  const rule = hint("These could not be closed. The server tries each again every minute, so mend the cause or refund it.");
  return card("Stakes set aside", null, rule, table);
}

/** @param {{operatorWallet: boolean, queued: number, stuck: number, held: number, payments: WalletCall[], heldPayments: WalletCall[]}} queue */
function queueCards({ operatorWallet, queued, stuck, held, payments, heldPayments }) {
  if (!operatorWallet)
    return [card("Payments", null, emptyNote("Croupier's own wallet pays at once, so nothing is ever queued."))];
  const totals = facts([
    ["Queued", count(queued)],
    ["Stuck for 5 minutes", count(stuck)],
  ]);
  const rule = hint("A payment is sent again by itself until the operator's wallet accepts it. A retry cannot pay twice.");
  const isCut = queued > payments.length && payments.length === MAX_LISTED;
  return [
    ...(held > 0 ? [heldCard(held, heldPayments)] : []),
    card("Payments", queued > 0 && retryButton("Retry all", "payments/retry"), totals, rule),
    card("Failing payments", isCut && hint(`The oldest ${MAX_LISTED}`), callTable(payments)),
  ];
}

/** @param {{setAside: SetAside[]} & Parameters<typeof queueCards>[0]} reply */
const cards = (reply) => [...(reply.setAside.length > 0 ? [setAsideCard(reply.setAside)] : []), ...queueCards(reply)];

/** @type {import("../kit/types.js").Panel} */
export const payments = {
  route: "payments",
  title: "Payments",
  icon: "wallet",
  permission: "view",
  render: ({ signal }) => liveView(signal, "payments", REFRESH_MS, cards),
};
