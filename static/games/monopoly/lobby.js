import { t } from "../../shared/text.js";
import { describeSeat, openSeats } from "./open-seats.js";

/** @type {import("../../lobby/game-parts.js").GameLobby} */
export default {
  shortcut: { label: t("monopoly.lobby.practice"), hint: t("monopoly.lobby.practiceHint"), query: { practice: "1" } },
  waiting: async (shell) =>
    (await openSeats(shell)).map((seat) => ({
      text: describeSeat(shell, seat),
      query: { table: seat.gameId, seat: seat.playerId },
    })),
};
