// One actor: its figures, and its state as it describes itself.

import { h } from "../../shared/dom.js";
import { hint, notice, stats } from "../../shared/widgets.js";
import { count } from "../kit/format.js";
import { actorKind } from "../kit/games.js";
import { card, playerLink, timelineLink } from "../kit/parts.js";
import { liveView } from "../kit/polling.js";
import { FIGURES, stuckBadge } from "./actors.js";

const INTERVAL_MS = 2000;

/** @param {any} row */
function describe(row) {
  const { kind, id, state, playerId } = row;
  const { game, name: kindName } = actorKind(kind);
  const sharedRound = game?.console?.sharedRoundOf?.(row);
  const links = [
    stuckBadge(row.busyForMs),
    playerId && playerLink(playerId, "Player"),
    sharedRound && game?.sharedRound && timelineLink(game.sharedRound, sharedRound, "Timeline"),
  ];
  /** @type {[string, string][]} */
  const figures = FIGURES.map(([key, title, format]) => [title, format(row[key])]);
  const name = [kindName, id !== "main" && (row.nickname ?? id)].filter(Boolean).join(" ");
  return [
    card(name, links, stats([...figures, ["Handled", count(row.messagesHandled)]])),
    card(
      "State",
      null,
      state
        ? h("pre", { class: "state" }, JSON.stringify(state, null, 2))
        : notice("warn", "The actor did not answer within a second. It is stuck, or far behind."),
      hint("Whatever would give away a result, such as an unrevealed seed, is withheld."),
    ),
  ];
}

/** @type {import("../kit/types.js").Panel} */
export const actor = {
  route: "actor",
  title: "Actor",
  tab: "actors",
  permission: "view",
  render: ({ parts, signal }) => liveView(signal, `actors/${parts.map(encodeURIComponent).join("/")}`, INTERVAL_MS, describe),
};
