import { dataTable, hint } from "../../shared/widgets.js";
import { moment } from "../kit/format.js";
import { gameName } from "../kit/games.js";
import { card, stakeAmount, timelineLink } from "../kit/parts.js";

/** The most that the server gives. */
const MAX_SHOWN = 200;

/** @type {import("../kit/types.js").PlayerSection} */
export function openRounds({ player }) {
  const table = dataTable({
    label: "Open rounds",
    rows: player.openRounds,
    columns: [
      { title: "Timeline", cell: (row) => timelineLink("round", row.id) },
      { title: "Game", cell: (row) => gameName(row.game) },
      { title: "Since", class: "optional", cell: (row) => moment(row.openedAt) },
      { title: "Stake", class: "number", cell: stakeAmount },
    ],
  });
  return (
    player.openRounds.length > 0 &&
    card("Open rounds", player.openRounds.length >= MAX_SHOWN && hint(`The oldest ${MAX_SHOWN}`), table)
  );
}
