// The player's finished games.

import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { formatChange, toMinor } from "../../shared/money.js";
import { pagedList } from "../../shared/paged-list.js";
import { proofLink } from "../../shared/proof.js";
import { formatDateTime } from "../../shared/time.js";
import { toast, toastError } from "../../shared/toast.js";
import { dataTable, linkButton } from "../../shared/widgets.js";
import { proofOf } from "./proof.js";
import { PLACES } from "./split.js";
import { showStandings } from "./standings.js";

/** @import { Shell } from "../../shell/shell.js" */
/** @typedef {Record<string, any>} Game a row of /api/monopoly/history */

/**
 * @param {Shell} shell
 * @param {Game} game
 */
const showGame = (shell, game) => showStandings(game, game.playerId, game.currency && shell.currencyOf(game.currency));

/** @param {Shell} shell */
export function showHistory(shell) {
  /** @param {Game} game */
  const place = ({ standings, playerId }) => {
    const index = standings.findIndex((/** @type {Game} */ row) => row.playerId === playerId);
    return index < 0 ? "Called off" : `${PLACES[index]} of ${standings.length}`;
  };
  /** @param {Game} game */
  const result = ({ currency: code, prize, stakeAmount }) => {
    if (!code || prize === null) return h("span", { class: "muted" }, code ? "Refunded" : "Free");
    const currency = shell.currencyOf(code);
    const net = toMinor(prize, currency.decimals) - toMinor(stakeAmount, currency.decimals);
    return h("strong", { class: net > 0n && "gain" }, formatChange(net, currency));
  };
  const list = pagedList(
    (limit, /** @type {Game | undefined} */ last) =>
      shell.api(`/api/monopoly/history?limit=${limit}${last ? `&before=${last.id}` : ""}`),
    (rows) => [
      dataTable({
        label: "Finished games",
        rows,
        empty: "You have not finished a game yet.",
        columns: [
          {
            title: "Table",
            cell: (game) => [
              linkButton(game.gameId, () => showGame(shell, game)),
              h("div", { class: "muted small" }, formatDateTime(game.endedAt)),
            ],
          },
          { title: "Place", cell: place },
          { title: "Result", class: "number", cell: result },
          {
            title: "Dice",
            class: "number",
            cell: (game) => game.winnerId && proofLink(proofOf(game, game.playerId), `Check the dice of ${game.gameId}`),
          },
        ],
      }),
    ],
  );
  openDialog({ title: "My games", shape: "wide", content: list });
}

/**
 * Shows the game that a transaction links to.
 * @param {Shell} shell
 * @param {string} gameId
 */
export async function showRound(shell, gameId) {
  try {
    const [game] = await shell.api(`/api/monopoly/history?${new URLSearchParams({ gameId })}`);
    if (game) showGame(shell, game);
    else toast(`Table ${gameId} has no result for you: it is still open, or you left before it started.`, "warn");
  } catch (error) {
    toastError(error);
  }
}
