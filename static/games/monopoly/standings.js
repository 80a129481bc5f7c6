import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { formatMoney } from "../../shared/money.js";
import { proofLink, warnOfMismatch } from "../../shared/proof.js";
import { formatNumber, t } from "../../shared/text.js";
import { formatDateTime } from "../../shared/time.js";
import { badge, button, dataTable, notice } from "../../shared/widgets.js";
import { describeOwnExit } from "./exits.js";
import { placeName, shownName } from "./names.js";
import { proofOf } from "./proof.js";
import { formatCash } from "./table.js";

/**
 * @typedef {object} Standing
 * @property {string} playerId
 * @property {string} playerName
 * @property {number} place
 * @property {boolean} [bot]
 * @property {import("../../shared/money.js").Decimal} rewardAmount
 * @property {import("../../shared/money.js").Decimal} worth
 * @property {import("./exits.js").OutReason} [outReason]
 */

/** @param {Standing} row */
const nameOf = ({ playerName, bot }) => shownName({ name: playerName, bot });

const pendingNote = notice("warn", t("monopoly.standings.pending"));

/** @param {boolean} isPending */
export const showPaymentState = (isPending) => (pendingNote.hidden = !isPending);

/**
 * @param {Record<string, any>} ending a GAME_ENDED, or a game of the history
 * @param {string} myId
 * @param {import("../../shared/money.js").Currency | null} currency
 * @param {() => void} [onLeave] left out for a game of the history
 */
export function showStandings(ending, myId, currency, onLeave) {
  /** @type {{standings?: Standing[], payouts?: {playerId: string, amount: string}[]}} */
  const { standings = [], payouts = [] } = ending;
  const winner = standings.length > 0 ? standings[0] : null;
  const own = standings.find((row) => row.playerId === myId);
  const proof = winner && proofOf(ending, myId);
  if (proof) warnOfMismatch(proof, t("monopoly.standings.table", { table: ending.gameId }));
  const onlyBotsLeft = ending.reason === "abandoned" && standings.every((row) => row.bot || row.outReason);
  /** @param {Standing} row */
  const prize = (row) =>
    currency && formatMoney(payouts.find(({ playerId }) => playerId === row.playerId)?.amount ?? "0", currency);
  /** @type {import("../../shared/widgets.js").Column<Standing>} */
  const worth = { title: t("monopoly.standings.worth"), class: "number", cell: (row) => (row.outReason ? t("monopoly.player.out") : formatCash(row.worth)) };
  const table = dataTable({
    label: t("monopoly.standings.label"),
    rows: standings,
    columns: [
      { title: t("monopoly.standings.place"), cell: (row) => placeName(row.place) },
      {
        title: t("monopoly.standings.player"),
        class: "name",
        cell: (row) => [
          h("bdi", {}, nameOf(row)),
          " ",
          (row === own || row.bot) && badge(row.bot ? t("monopoly.player.bot") : t("monopoly.player.you")),
        ],
      },
      ...(ending.reason === "player_won" ? [] : [worth]),
      currency
        ? { title: t("monopoly.standings.prize"), class: "number", cell: (row) => h("strong", {}, prize(row)) }
        : { title: t("monopoly.standings.points"), class: "number", cell: (row) => formatNumber(row.rewardAmount) },
    ],
  });
  const leave = () => {
    dialog.close();
    onLeave?.();
  };
  const dialog = openDialog({
    title: !winner
      ? t("monopoly.standings.closed")
      : winner === own
        ? t("monopoly.standings.youWin")
        : t("monopoly.standings.wins", { player: nameOf(winner) }),
    content: [
      proof?.verdict === "mismatch" && notice("bad", h("strong", {}, t("monopoly.standings.unfair")), " ", proof.reason),
      !onLeave &&
        h("p", { class: "label" }, t("monopoly.standings.tableAt", { table: ending.gameId, time: formatDateTime(ending.endedAt) })),
      winner && winner === own && h("p", { class: "trophy" }, icon("trophy")),
      own?.outReason && notice("info", describeOwnExit(own.outReason)),
      winner && !own && notice("info", t("monopoly.standings.seatFreed")),
      h("p", { class: "muted" }, t(`monopoly.ending.${onlyBotsLeft ? "only_bots" : ending.reason}`)),
      winner && table,
      currency && onLeave && pendingNote,
      h(
        "div",
        { class: "dialog-actions" },
        proof && proofLink(proof, t("monopoly.standings.check"), t("monopoly.standings.check")),
        onLeave && button({ class: "primary", onclick: leave }, t("monopoly.standings.newTable")),
      ),
    ],
  });
}
