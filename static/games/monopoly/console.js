/** @type {import("../../console/kit/games.js").GameConsole} */
export default {
  actorNames: { monopoly_room: "Monopoly room" },
  sharedRoundOf: ({ id }) => id,
  sharedRoundWords: {
    choice: "Seat",
    noChoice: "none",
    voiding: "The game ends for everyone at the table, and every stake goes back.",
  },
};
