// The console's report of accounts that keep meeting at staked tables.

import { count, money } from "../../console/kit/format.js";
import { card, downloadButton, playerLink, timelineLink } from "../../console/kit/parts.js";
import { admin } from "../../console/kit/session.js";
import { pagedList } from "../../shared/paged-list.js";
import { dataTable, hint } from "../../shared/widgets.js";

/** @param {Record<string, string>} days `from` and `to` */
export function pairsReport(days) {
  const path = `monopoly/pairs?${new URLSearchParams(days)}`;
  let offset = 0;
  const list = pagedList(
    (limit) => admin(`${path}&limit=${limit}&offset=${offset}`),
    (/** @type {Record<string, any>[]} */ rows) => {
      offset = rows.length;
      const table = dataTable({
        label: "Pairs of players",
        rows,
        empty: "No two players met twice at a staked table on these days.",
        columns: [
          { title: "From", cell: (row) => playerLink(row.fromPlayerId) },
          { title: "To", cell: (row) => playerLink(row.toPlayerId) },
          { title: "Games", class: "number", cell: (row) => count(row.games) },
          { title: "Forfeits", class: "number", cell: (row) => `${row.fromForfeits} / ${row.toForfeits}` },
          { title: "Net flow", class: "number", cell: (row) => money(row.netFlow, row.currency) },
          { title: "Last game", class: "optional", cell: (row) => timelineLink("room", row.lastGameId, row.lastGameId) },
        ],
      });
      return [table];
    },
    "Show more",
  );
  return card(
    "Monopoly players who keep meeting",
    downloadButton("Pairs CSV", `${path}&format=csv&limit=500`),
    hint(
      "A forfeit is a seat left, or lost by absence; they are given as From / To. Many on one side, with money flowing away from it, may be a transfer and not a game.",
    ),
    list,
  );
}
