import { dataTable } from "../../shared/widgets.js";
import { GAME_NAMES, moment, money } from "../format.js";
import { card, timelineLink } from "../parts.js";

/** @type {import("../sections.js").PlayerSection} */
export function openRounds({ player }) {
  const table = dataTable({
    label: "Open rounds",
    rows: player.openRounds,
    columns: [
      { title: "Timeline", cell: (row) => timelineLink("round", row.id) },
      { title: "Game", cell: (row) => GAME_NAMES[row.game] },
      { title: "Since", class: "optional", cell: (row) => moment(row.openedAt) },
      { title: "Stake", class: "number", cell: (row) => money(row.amount, row.currency) },
    ],
  });
  return player.openRounds.length > 0 && card("Open rounds", null, table);
}
