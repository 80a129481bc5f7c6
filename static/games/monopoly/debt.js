// The dialog for a player who must sell to pay the rent.

import { openDialog } from "../../shared/dialog.js";
import { fill, h } from "../../shared/dom.js";
import { t } from "../../shared/text.js";
import { stats } from "../../shared/widgets.js";
import { deedList } from "./side.js";
import { cents, formatCash, withFee } from "./table.js";

/** @type {import("../../shared/dialog.js").Dialog | null} */
let dialog = null;
let drawn = "";

/**
 * Opens when a debt arises or changes, and closes when it is settled.
 * @param {import("./table.js").Table | null} table
 * @param {(block: import("./table.js").Block) => void} onSell
 * @param {boolean} [reopen] show it again after the player closed it
 */
export function renderDebt(table, onSell, reopen = false) {
  const debt =
    table?.pending?.type === "INSUFFICIENT_FUNDS" && table.pending.playerId === table.myId ? table.pending : null;
  const owed = withFee(debt?.rentAmount);
  const cash = cents(table?.me?.poolAmt);
  if (!table?.me || !debt || cash >= owed) {
    drawn = "";
    dialog?.close();
    dialog = null;
    return;
  }
  if (drawn === `${owed} ${cash}` && !reopen) return;
  drawn = `${owed} ${cash}`;
  const afterSale = dialog !== null;
  if (!dialog) {
    const opened = (dialog = openDialog({ title: t("monopoly.debt.title") }));
    opened.closed.then(() => dialog === opened && (dialog = null));
  }
  fill(
    dialog.body,
    stats([
      [t("monopoly.debt.owed"), formatCash(owed)],
      [t("monopoly.debt.cash"), formatCash(cash)],
      [t("monopoly.debt.short"), h("span", { class: "loss" }, formatCash(owed - cash))],
    ]),
    h("p", { class: "muted" }, t("monopoly.debt.advice")),
    deedList(table.myBlocks, onSell),
  );
  if (afterSale) dialog.body.querySelector("button")?.focus();
}
