// The state of the backups, and what remains to be done after a restore.

import { h } from "../../shared/dom.js";
import { badge, hint } from "../../shared/widgets.js";
import { age, count, moment } from "../kit/format.js";
import { card, facts } from "../kit/parts.js";

/**
 * @typedef {object} Restore
 * @property {string | null} restoredAt
 * @property {string | null} through the last moment that the backup knew of
 * @property {boolean} operatorWallet
 * @property {number} heldPayments
 * @property {number} suspendedKeys
 */

/**
 * @param {string} title
 * @param {import("../../shared/dom.js").Children} text
 */
const step = (title, ...text) => h("li", {}, h("strong", {}, title), " ", ...text);

/** @param {Restore} restore */
export function restoreSteps({ restoredAt, through, operatorWallet, heldPayments, suspendedKeys }) {
  const money = operatorWallet
    ? [
        step(
          heldPayments > 0 ? `Decide on the held payments (${count(heldPayments)}).` : "No payment is held.",
          heldPayments > 0 && [h("a", { href: "#/payments" }, "Payments"), " has a CSV to compare with your wallet."],
        ),
        step("Close later bets.", "Your wallet may hold bets from after that time, of which this server knows nothing."),
      ]
    : [
        step(
          "Send your transfers again,",
          "in order and with their ids. Give each withdrawal that you have paid ",
          h("code", {}, '"replay": true'),
          ".",
        ),
        step("Settle lost play.", "Adjust the balances that you owe. A withdrawal of lost winnings needs that first."),
      ];
  return card(
    "After the restore",
    restoredAt && hint(`Restored ${moment(restoredAt)}`),
    h("p", {}, `All that happened after ${through ? moment(through) : "the backup"} is missing. Before betting resumes:`),
    h(
      "ol",
      { class: "steps-to-do" },
      step("Enter exclusions again,", "then time-outs, loss limits and blocks. Those players can bet until you do."),
      step(
        "Check staff and keys.",
        "Anyone removed since is back, and passwords are as they were. A generated operator key is new: give it to your servers.",
        suspendedKeys > 0 && [" Confirm or delete the suspended ", h("a", { href: "#/keys" }, "keys"), ` (${count(suspendedKeys)}).`],
      ),
      money,
      step("Resume the games below.", "That also lets withdrawals through."),
    ),
  );
}

/** @param {{intervalSeconds: number, latestAt: string | null, ageSeconds: number | null, failure: string | null}} status */
export function backups({ intervalSeconds, latestAt, ageSeconds, failure }) {
  if (intervalSeconds === 0) return card("Backups", badge("off", "warn"), hint("backup.every_minutes is 0."));
  return card(
    "Backups",
    failure ? badge("failing", "bad") : latestAt && badge("working", "good"),
    facts([
      ["Latest", latestAt ? `${moment(latestAt)}, ${age(ageSeconds ?? 0)} ago` : "None yet"],
      ["Every", age(intervalSeconds)],
    ]),
  );
}
