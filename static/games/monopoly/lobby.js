import { describeSeat, openSeats } from "./open-seats.js";

/** @type {import("../../lobby/game-parts.js").GameLobby} */
export default {
  shortcut: { label: "Practice", hint: "against the computer", query: { practice: "1" } },
  waiting: async (shell) =>
    (await openSeats(shell)).map((seat) => ({
      text: describeSeat(shell, seat),
      query: { table: seat.gameId, seat: seat.playerId },
    })),
};
