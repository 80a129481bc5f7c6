import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { formatMoney } from "../../shared/money.js";
import { proofLink, warnOfMismatch } from "../../shared/proof.js";
import { formatDateTime } from "../../shared/time.js";
import { button, dataTable, notice } from "../../shared/widgets.js";
import { EXITS } from "./exits.js";
import { proofOf } from "./proof.js";
import { PLACES } from "./split.js";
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

const RANKED = "so players are ranked by their worth: cash plus half the price of their properties.";
const REFUNDED = "Any stakes go back to their players.";
/** @type {Record<string, string>} */
const REASONS = {
  player_won: "The last player standing takes the game.",
  turn_limit: `The turn limit was reached, ${RANKED}`,
  abandoned: `Everyone was away, ${RANKED}`,
  lobby_idle: `Nothing happened at the table for 30 minutes. ${REFUNDED}`,
  lobby_empty: `The game had not started, and everyone had left or been away too long. ${REFUNDED}`,
  interrupted: `The server restarted, and no seat could be resumed. ${REFUNDED}`,
  voided: `The casino called the game off. ${REFUNDED}`,
};

const pendingNote = notice("warn", "Your payment is pending: the casino's wallet has not accepted it yet.");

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
  const winner = standings.at(0);
  const own = standings.find((row) => row.playerId === myId);
  const proof = winner && proofOf(ending, myId);
  if (proof) warnOfMismatch(proof, `Table ${ending.gameId}`);
  const onlyBotsLeft = ending.reason === "abandoned" && standings.every((row) => row.bot || row.outReason);
  /** @param {Standing} row */
  const prize = (row) =>
    currency && formatMoney(payouts.find(({ playerId }) => playerId === row.playerId)?.amount ?? "0", currency);
  /** @type {import("../../shared/widgets.js").Column<Standing>} */
  const worth = { title: "Worth", class: "number", cell: (row) => (row.outReason ? "Out" : formatCash(row.worth)) };
  const table = dataTable({
    label: "Final standings",
    rows: standings,
    columns: [
      { title: "Place", cell: (row) => PLACES[row.place - 1] },
      {
        title: "Player",
        class: "name",
        cell: (row) => [
          h("bdi", {}, row.playerName),
          " ",
          (row === own || row.bot) && h("span", { class: "badge" }, row.bot ? "Bot" : "You"),
        ],
      },
      ...(ending.reason === "player_won" ? [] : [worth]),
      currency
        ? { title: "Prize", class: "number", cell: (row) => h("strong", {}, prize(row)) }
        : { title: "Points", class: "number", cell: (row) => row.rewardAmount },
    ],
  });
  const leave = () => {
    dialog.close();
    onLeave?.();
  };
  const dialog = openDialog({
    title: !winner ? "The table has closed" : winner === own ? "You win!" : `${winner.playerName} wins`,
    content: [
      proof?.verdict === "mismatch" && notice("bad", h("strong", {}, "This game failed its fairness check. "), proof.reason),
      !onLeave && h("p", { class: "label" }, `Table ${ending.gameId} · ${formatDateTime(ending.endedAt)}`),
      winner && winner === own && h("p", { class: "trophy" }, icon("trophy")),
      own?.outReason && notice("info", EXITS[own.outReason].own),
      winner && !own && notice("info", "Your seat was freed before this game began, and any stake went back to you."),
      h("p", { class: "muted" }, onlyBotsLeft ? `Only bots were left, ${RANKED}` : REASONS[ending.reason]),
      winner && table,
      currency && onLeave && pendingNote,
      h(
        "div",
        { class: "dialog-actions" },
        proof && proofLink(proof, "Check the dice", "Check the dice"),
        onLeave && button({ class: "primary", onclick: leave }, "New table"),
      ),
    ],
  });
}
