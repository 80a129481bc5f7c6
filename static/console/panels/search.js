// One search for whatever a complaint quotes.

import { h } from "../../shared/dom.js";
import { dataTable } from "../../shared/widgets.js";
import { moment, money, movementName, stakeName } from "../kit/format.js";
import { form } from "../kit/forms.js";
import { gameName, games, roundKinds } from "../kit/games.js";
import { badge, card, hint, playerLink, timelineLink, unpaidBadge } from "../kit/parts.js";
import { admin } from "../kit/session.js";

/** @import { Child } from "../../shared/dom.js" */
/** @import { Movement, PlayerSummary, Stake } from "../kit/types.js" */

/** The most that the server gives of each kind. */
const MAX_MATCHES = 25;

/** @param {unknown[]} matches */
const cutOff = (matches) => matches.length >= MAX_MATCHES && hint(`The first ${MAX_MATCHES}`);

/** @param {{name: string, kind: string, id: string, playerId: string | null, at: string}[]} seats */
const seatsTable = (seats) =>
  dataTable({
    label: "Names at tables",
    rows: seats,
    columns: [
      { title: "Name", class: "text", cell: (row) => row.name },
      { title: "Timeline", cell: (row) => timelineLink(row.kind, row.id) },
      {
        title: "Player",
        class: "text",
        cell: (row) => (row.playerId === null ? "A free table" : playerLink(row.playerId)),
      },
      { title: "Sat down", class: "optional", cell: (row) => moment(row.at) },
    ],
  });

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

/** @param {{round: Stake | null, transactions: Movement[]} & Record<string, any>} found with a field for each `sharedRound` */
function otherMatches({ round, transactions, ...shared }) {
  return [
    ...(round
      ? [
          [
            timelineLink("round", round.id),
            `${gameName(round.game)}: ${stakeName(round)} of ${money(round.amount, round.currency)} by ${round.nickname}, ${moment(round.openedAt)}`,
          ],
        ]
      : []),
    ...games.flatMap(({ name, sharedRound: kind }) => (kind && shared[kind] ? [[timelineLink(kind, shared[kind]), name]] : [])),
    ...transactions.map((row) => [
      timelineLink("transaction", row.id),
      `${movementName(row)}${/[1-9]/.test(row.change) ? `: ${money(row.change, row.currency)}` : ""} for ${row.playerId}, ${moment(row.createdAt)}`,
      unpaidBadge(row.walletState),
    ]),
  ];
}

/** @type {import("../kit/types.js").Panel} */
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
          label: `Player, ${roundKinds().join(", ")} or transaction`,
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
      { title: "Timeline", cell: (/** @type {Child[]} */ [link]) => link },
      { title: "What", class: "text", cell: (/** @type {Child[]} */ [, what, mark]) => [what, " ", mark] },
    ];
    return [
      card("Find a player or a bet", null, box),
      others.length > 0 && card("Timelines", null, dataTable({ label: "Timelines", rows: others, columns })),
      (found.players.length > 0 || !q) &&
        card(q ? "Players" : "Newest players", cutOff(found.players), playersTable(found.players)),
      found.seats.length > 0 && card("Names at tables", cutOff(found.seats), seatsTable(found.seats)),
      q !== "" &&
        others.length + found.players.length + found.seats.length === 0 &&
        h("p", { class: "panel empty" }, `Nothing matches “${q}”.`),
    ];
  },
};
