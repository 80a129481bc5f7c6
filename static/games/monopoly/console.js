import { pairsReport } from "./pairs.js";

/** @type {import("../../console/kit/games.js").GameConsole} */
export default {
  actorNames: { monopoly_room: "Monopoly room" },
  sharedRoundOf: ({ id }) => id,
  report: pairsReport,
  sharedRoundWords: {
    choice: "Seat",
    noChoice: "none",
    voiding: "The game ends for everyone at the table, and every stake goes back.",
  },
};
