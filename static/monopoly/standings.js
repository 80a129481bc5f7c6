import { openDialog } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { formatMoney } from "../shared/money.js";
import { button, dataTable } from "../shared/widgets.js";
import { verifyLink } from "../verify/link.js";
import { PLACES } from "./split.js";

/** @typedef {{playerId: string, playerName: string, place: number, rewardAmount: string}} Standing */

/** @type {Record<string, string>} */
const REASONS = {
  player_won: "The last player standing takes the game.",
  turn_limit: "The turn limit was reached, so players are ranked by cash plus half the price of their properties.",
  abandoned: "Everyone had left, so players are ranked by cash plus half the price of their properties.",
  lobby_idle: "The game was not started in time. Any stakes have been refunded.",
};

/**
 * @param {import("./table.js").Message} ending GAME_ENDED
 * @param {string} myId
 * @param {import("../shared/money.js").Currency | null} currency
 * @param {() => void} onLeave
 */
export function showStandings(ending, myId, currency, onLeave) {
  /** @type {{standings?: Standing[], payouts?: {playerId: string, amount: string}[], fairness?: any}} */
  const { standings = [], payouts = [], fairness } = /** @type {object} */ (ending);
  const winner = standings.at(0);
  /** @param {Standing} row */
  const prize = (row) =>
    currency && formatMoney(payouts.find(({ playerId }) => playerId === row.playerId)?.amount ?? "0", currency);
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
          row.playerId === myId && h("span", { class: "badge" }, "You"),
        ],
      },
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
    title: !winner ? "The table has closed" : winner.playerId === myId ? "You win!" : `${winner.playerName} wins`,
    content: [
      winner?.playerId === myId && h("p", { class: "trophy" }, icon("trophy")),
      h("p", { class: "muted" }, REASONS[ending.reason] ?? "The game was called off. Any stakes have been refunded."),
      winner && table,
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
