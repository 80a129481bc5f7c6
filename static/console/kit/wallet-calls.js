// Calls to the operator's wallet, as the Payments panel and a timeline show them.

import { h } from "../../shared/dom.js";
import { toast, toastError } from "../../shared/toast.js";
import { badge, button, dataTable, hint } from "../../shared/widgets.js";
import { moment, money } from "./format.js";
import { changeButton, OPTIONAL_REASON, REASON } from "./forms.js";
import { playerLink, timelineLink } from "./parts.js";
import { admin, may } from "./session.js";
import { reloadPanel } from "./view-state.js";

/**
 * @typedef {object} WalletCall
 * @property {number} id
 * @property {number} stakeId
 * @property {string} playerId
 * @property {"bet" | "withdraw" | "rollback"} action
 * @property {string} currency
 * @property {string} amount
 * @property {keyof typeof STATES} state
 * @property {boolean} stuck
 * @property {string} createdAt
 * @property {string | null} nextAttemptAt
 * @property {object} request
 * @property {{number: number, sentAt: string, answeredAt: string, reply: string}[]} attempts
 */

const STATES = /** @type {const} */ ({
  pending: ["waiting", "warn"],
  ok: ["accepted", "good"],
  refused: ["refused", ""],
  unknown: ["no answer", "warn"],
  not_found: ["bet never booked", ""],
  held: ["held", "warn"],
  dropped: ["dropped", ""],
});

/**
 * @param {string} label
 * @param {string} path under /api/admin/
 */
export function retryButton(label, path) {
  const retry = async () => {
    await admin(path, { body: {} });
    toast("Sending again", "good");
    reloadPanel();
  };
  return may("pay") && button({ class: "compact", "data-key": path, onclick: () => retry().catch(toastError) }, label);
}

/**
 * The two things that staff can do with what a restore holds.
 * @param {string} what in words, such as "all 3 payments"
 * @param {number | null} id of one payment
 */
export function heldPaymentButtons(what, id) {
  /**
   * @param {"Release" | "Drop"} verb
   * @param {string} text
   */
  const choice = (verb, text) => {
    const path = `payments/${id === null ? "" : `${id}/`}${verb.toLowerCase()}`;
    const change = {
      title: `${verb} ${what}`,
      text,
      fields: [verb === "Drop" ? REASON : OPTIONAL_REASON],
      action: verb,
      danger: true,
      submit: (/** @type {object} */ body) => admin(path, { body }),
    };
    return changeButton(id === null ? `${verb} all` : verb, change, { "data-key": path });
  };
  return (
    may("pay") && [
      choice("Release", "Only for a bet that your wallet still has open, or it may be paid twice. It is sent once betting resumes."),
      choice("Drop", "Only for a bet that your wallet has closed. It will never be sent, and this cannot be undone."),
    ]
  );
}

/** @param {WalletCall} call */
function actions({ id, playerId, action, amount, currency, state, nextAttemptAt }) {
  if (state !== "held") return nextAttemptAt && retryButton("Retry", `payments/${id}/retry`);
  const what = `the ${action} of ${money(amount, currency)} for ${playerId}`;
  return h("div", { class: "row wrap" }, heldPaymentButtons(what, id));
}

/** @param {WalletCall} call */
function exchange({ id, state, request, attempts }) {
  const replies = attempts.map(({ number, sentAt, answeredAt, reply }) =>
    h("li", { value: number }, reply, hint(`${moment(sentAt)}, in ${Date.parse(answeredAt) - Date.parse(sentAt)} ms`)),
  );
  return h(
    "details",
    { "data-key": id },
    h("summary", {}, attempts.at(-1)?.reply ?? (["held", "dropped"].includes(state) ? "Not sent" : "No reply recorded")),
    h("div", { class: "stack" }, h("pre", { class: "state" }, JSON.stringify(request, null, 2)), h("ol", {}, replies)),
  );
}

/** @param {WalletCall} call */
function state({ state, stuck, attempts, nextAttemptAt }) {
  const [text, tone] = stuck ? /** @type {const} */ (["stuck", "bad"]) : STATES[state];
  const sent = attempts.at(-1)?.number ?? 0;
  return [badge(text, tone), sent > 1 && hint(`Sent ${sent} times`), nextAttemptAt && hint(`Next: ${moment(nextAttemptAt)}`)];
}

/** @param {WalletCall[]} calls */
export function callTable(calls) {
  const table = dataTable({
    label: "Wallet calls",
    rows: calls,
    empty: "No payment is failing.",
    columns: [
      { title: "Call", cell: (call) => [h("strong", {}, call.action), hint(moment(call.createdAt))] },
      {
        title: "Player",
        class: "text",
        cell: (call) => [playerLink(call.playerId), hint(timelineLink("round", call.stakeId))],
      },
      { title: "Amount", class: "number", cell: (call) => money(call.amount, call.currency) },
      { title: "Request and replies", class: "text", cell: exchange },
      { title: "State", cell: state },
      { title: "Action", cell: actions },
    ],
  });
  return h("div", { class: "calls" }, table);
}
