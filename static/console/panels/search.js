// One search for whatever a complaint quotes.

import { h } from "../../shared/dom.js";
import { dataTable } from "../../shared/widgets.js";
import { GAME_NAMES, moment, money, MOVEMENT_NAMES } from "../format.js";
import { form } from "../forms.js";
import { badge, card, playerLink, timelineLink } from "../parts.js";
import { admin } from "../session.js";

/** @import { Movement, PlayerSummary, Stake } from "../types.js" */

/** @param {PlayerSummary[]} players */
const playersTable = (players) =>
  dataTable({
    label: "Players",
    rows: players,
    empty: "Nobody has played yet.",
    columns: [
      {
        title: "Nickname",
        cell: (row) => [playerLink(row.playerId, row.nickname), " ", row.blocked && badge("blocked", "bad")],
      },
      { title: "Player id", cell: (row) => h("code", {}, row.playerId) },
      { title: "Account", class: "optional", cell: (row) => row.kind },
    ],
  });

/** @param {{round: Stake | null, period: string | null, room: string | null, transactions: Movement[]}} found */
function otherMatches({ round, period, room, transactions }) {
  return [
    ...(round
      ? [
          [
            timelineLink("round", round.id),
            `${GAME_NAMES[round.game]}: ${money(round.amount, round.currency)} by ${round.nickname}, ${moment(round.openedAt)}`,
          ],
        ]
      : []),
    ...(period ? [[timelineLink("period", period), GAME_NAMES.color]] : []),
    ...(room ? [[timelineLink("room", room), GAME_NAMES.monopoly]] : []),
    ...transactions.map((row) => [
      timelineLink("transaction", row.id),
      `${MOVEMENT_NAMES[row.type] ?? row.type}: ${money(row.change, row.currency)} for ${row.playerId}, ${moment(row.createdAt)}`,
    ]),
  ];
}

/** @type {import("../panels.js").Panel} */
export const search = {
  route: "search",
  title: "Players",
  icon: "search",
  permission: "view",
  async render({ query, reload }) {
    const q = query.get("q")?.trim() ?? "";
    const found = await admin(`search?${new URLSearchParams({ q })}`);
    const box = form({
      class: "inline-form",
      fields: [
        {
          name: "q",
          label: "Player, round, period, room or transaction",
          value: q,
          optional: true,
          attributes: { type: "search", autofocus: true, maxlength: 200, placeholder: "An id, or part of a name" },
        },
      ],
      action: "Search",
      submit: (values) =>
        values.q.trim() === q ? reload() : (location.hash = `#/search?${new URLSearchParams(values)}`),
    });
    const others = otherMatches(found);
    const columns = [
      { title: "Timeline", cell: (/** @type {(string | Node)[]} */ row) => row[0] },
      { title: "What", class: "text", cell: (/** @type {(string | Node)[]} */ row) => row[1] },
    ];
    return [
      card("Find a player or a bet", null, box),
      others.length > 0 && card("Timelines", null, dataTable({ label: "Timelines", rows: others, columns })),
      (found.players.length > 0 || !q) && card(q ? "Players" : "Newest players", null, playersTable(found.players)),
      q !== "" &&
        others.length + found.players.length === 0 &&
        h("p", { class: "panel empty" }, `Nothing matches “${q}”.`),
    ];
  },
};
