import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { formatMoney } from "../../shared/money.js";
import { button, dataTable, notice } from "../../shared/widgets.js";
import { verifyLink } from "../../verify/link.js";
import { EXITS } from "./exits.js";
import { PLACES } from "./split.js";
import { formatCash } from "./table.js";

/**
 * @typedef {object} Standing
 * @property {string} playerId
 * @property {string} playerName
 * @property {number} place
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
 * @param {import("./table.js").Message} ending GAME_ENDED
 * @param {string} myId
 * @param {import("../../shared/money.js").Currency | null} currency
 * @param {() => void} onLeave
 */
export function showStandings(ending, myId, currency, onLeave) {
  /** @type {{standings?: Standing[], payouts?: {playerId: string, amount: string}[], fairness?: any}} */
  const { standings = [], payouts = [], fairness } = /** @type {object} */ (ending);
  const winner = standings.at(0);
  const own = standings.find((row) => row.playerId === myId);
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
        cell: (row) => [h("bdi", {}, row.playerName), " ", row === own && h("span", { class: "badge" }, "You")],
      },
      ...(ending.reason === "player_won" ? [] : [worth]),
      currency
        ? { title: "Prize", class: "number", cell: (row) => h("strong", {}, prize(row)) }
        : { title: "Points", class: "number", cell: (row) => row.rewardAmount },
    ],
  });
  const leave = () => {
    dialog.close();
    onLeave();
  };
  const dialog = openDialog({
    title: !winner ? "The table has closed" : winner === own ? "You win!" : `${winner.playerName} wins`,
    content: [
      winner && winner === own && h("p", { class: "trophy" }, icon("trophy")),
      own?.outReason && notice("info", EXITS[own.outReason].own),
      winner && !own && notice("info", "Your seat was freed before this game began, and any stake went back to you."),
      h("p", { class: "muted" }, REASONS[ending.reason]),
      winner && table,
      currency && pendingNote,
      h(
        "div",
        { class: "dialog-actions" },
        winner && fairness && checkLink(fairness, currency !== null),
        button({ class: "primary", onclick: leave }, "New table"),
      ),
    ],
  });
}

/**
 * @param {{serverSeed: string, hashedServerSeed: string, clientSeed: string, rolls: number[], seats: number}} fairness
 * @param {boolean} staked
 */
function checkLink({ serverSeed, hashedServerSeed: hash, clientSeed, rolls, seats }, staked) {
  const values = {
    serverSeed,
    hash,
    clientSeed,
    rolls: rolls.length,
    seats: staked ? seats : "",
    reported: rolls.join(""),
  };
  return verifyLink("monopoly", values, "Check the dice", "Check the dice");
}
