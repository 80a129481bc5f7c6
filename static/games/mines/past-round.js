// One finished round, as a link with ?round= asks for it.

import { openDialog } from "../../shared/dialog.js";
import { fill, h } from "../../shared/dom.js";
import { formatMoney } from "../../shared/money.js";
import { proofLink, proofNotice } from "../../shared/proof.js";
import { wordsFor } from "../../shared/refusal-words.js";
import { t } from "../../shared/text.js";
import { formatDateTime } from "../../shared/time.js";
import { emptyNote, notice, stats } from "../../shared/widgets.js";
import { smallBoard } from "./small-board.js";
import { Refused } from "./socket-io.js";
import { formatMultiplier } from "./types.js";

/** @import { HistoryRow, LoadHistory } from "./types.js" */

const PAGE_ROWS = 200;
const MOST_PAGES = 50;

/**
 * The history can only be walked from its newest round.
 * @param {LoadHistory} load
 * @param {number} id
 * @param {string} code
 * @returns {Promise<HistoryRow | string>} the round, or why it cannot be shown
 */
async function find(load, id, code) {
  try {
    // Only one of the player's own rounds is taken as a cursor, which spares a search in vain.
    await load({ limit: 1, before: id });
  } catch (error) {
    if (!(error instanceof Refused) || error.code !== "invalid_request") throw error;
    return t("mines.past.notYours", { currency: code });
  }
  /** @type {number | undefined} */
  let before;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const rows = await load({ limit: PAGE_ROWS, before });
    const row = rows.find(({ gameId }) => gameId <= id);
    if (row?.gameId === id) return row;
    if (row || rows.length < PAGE_ROWS) return t("mines.past.inPlay");
    before = rows[PAGE_ROWS - 1].gameId;
  }
  return t("mines.past.tooOld");
}

/**
 * @param {string} id
 * @param {LoadHistory} load
 * @param {import("../../shell/shell.js").Shell} shell
 * @param {import("./checks.js").Checks} checks
 */
export async function showPastRound(id, load, { currency, payments }, checks) {
  const gameId = /^\d{1,15}$/.test(id) ? Number(id) : 0;
  const title = gameId ? t("mines.round", { id: String(gameId) }) : t("mines.past.title");
  const { body } = openDialog({ title, content: emptyNote(t("common.loading")) });
  const row = await find(load, gameId, currency.code).catch(wordsFor);
  if (typeof row === "string") return fill(body, notice("info", row));
  const proof = checks.check(row);
  fill(
    body,
    h(
      "div",
      { class: "row spread" },
      h("span", { class: "muted" }, formatDateTime(row.createdAt)),
      proofLink(proof, t("mines.check.round", { id: String(gameId) }), t("mines.check.short")),
    ),
    proofNotice(proof),
    h("div", { class: "past-board" }, smallBoard({ opened: row.openedCells, mines: row.minesCells })),
    stats([
      [row.bonusId ? t("mines.past.freeBet") : t("mines.bet"), formatMoney(row.betAmount, currency)],
      [t("mines.multiplier"), formatMultiplier(row.coeff)],
      [row.status === "refunded" ? t("mines.refunded") : t("mines.win"), formatMoney(row.win, currency)],
    ]),
    payments.isPending(gameId) && notice("warn", t("mines.past.pending")),
  );
}
