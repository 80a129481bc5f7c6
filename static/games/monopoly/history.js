// The player's finished games.

import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { formatChange, toMinor } from "../../shared/money.js";
import { pagedList, pageQuery } from "../../shared/paged-list.js";
import { proofLink } from "../../shared/proof.js";
import { t } from "../../shared/text.js";
import { formatDateTime } from "../../shared/time.js";
import { toast, toastError } from "../../shared/toast.js";
import { dataTable, linkButton } from "../../shared/widgets.js";
import { placeName } from "./names.js";
import { proofOf } from "./proof.js";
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
    if (index < 0) return t("monopoly.history.calledOff");
    return t("monopoly.history.placeOf", { place: placeName(index + 1), players: standings.length });
  };
  /** @param {Game} game */
  const result = ({ currency: code, prize, stakeAmount }) => {
    if (!code || prize === null) return h("span", { class: "muted" }, code ? t("monopoly.history.refunded") : t("monopoly.free"));
    const currency = shell.currencyOf(code);
    const net = toMinor(prize, currency.decimals) - toMinor(stakeAmount, currency.decimals);
    return h("strong", { class: net > 0n && "gain" }, h("bdi", {}, formatChange(net, currency)));
  };
  const list = pagedList(
    (limit, /** @type {Game | undefined} */ last) =>
      shell.api(`/api/monopoly/history?${pageQuery(limit, last)}`),
    (rows) => [
      dataTable({
        label: t("monopoly.history.label"),
        rows,
        empty: t("monopoly.history.empty"),
        columns: [
          {
            title: t("monopoly.history.table"),
            cell: (game) => [
              linkButton(game.gameId, () => showGame(shell, game)),
              h("div", { class: "muted small" }, formatDateTime(game.endedAt)),
            ],
          },
          { title: t("monopoly.standings.place"), cell: place },
          { title: t("monopoly.history.result"), class: "number", cell: result },
          {
            title: t("monopoly.history.dice"),
            class: "number",
            cell: (game) =>
              game.winnerId && proofLink(proofOf(game, game.playerId), t("monopoly.history.check", { table: game.gameId })),
          },
        ],
      }),
    ],
  );
  openDialog({ title: t("monopoly.history.title"), shape: "wide", content: list });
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
    else toast(t("monopoly.history.noResult", { table: gameId }), "warn");
  } catch (error) {
    toastError(error);
  }
}
