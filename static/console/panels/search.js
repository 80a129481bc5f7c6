// The list of players, and one search for whatever a complaint quotes.

import { h } from "../../shared/dom.js";
import { isZero } from "../../shared/money.js";
import { badge, dataTable, hint } from "../../shared/widgets.js";
import { moment, money, movementName, stakeName } from "../kit/format.js";
import { form } from "../kit/forms.js";
import { gameName, games, roundKinds } from "../kit/games.js";
import { card, playerLink, timelineLink, unpaidBadge } from "../kit/parts.js";
import { admin } from "../kit/session.js";
import { goTo } from "../kit/view-state.js";
import { playerList } from "./player-list.js";

/** @import { Child } from "../../shared/dom.js" */
/** @import { Movement, PlayerSummary, Stake } from "../kit/types.js" */

/** The most that the server gives. */
const MAX_SEATS = 25;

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
    columns: [
      {
        title: "Nickname",
        cell: (row) => [playerLink(row.playerId, row.nickname), " ", row.blocked && badge("blocked", "bad")],
      },
      { title: "Player id", cell: (row) => h("code", {}, row.playerId) },
      { title: "Account", class: "optional", cell: (row) => row.kind },
    ],
  });

/** @param {Stake} round */
const roundMatch = (round) => [
  timelineLink("round", round.id),
  `${gameName(round.game)}: ${stakeName(round)} of ${money(round.amount, round.currency)} by ${round.nickname}, ${moment(round.openedAt)}`,
];

/** @param {{round: Stake | null, transactions: Movement[]} & Record<string, any>} found with a field for each `sharedRound` */
const otherMatches = ({ round, transactions, ...shared }) => [
  ...(round ? [roundMatch(round)] : []),
  ...games.flatMap(({ name, sharedRound: kind }) => (kind && shared[kind] ? [[timelineLink(kind, shared[kind]), name]] : [])),
  ...transactions.map((row) => [
    timelineLink("transaction", row.id),
    `${movementName(row)}${isZero(row.change) ? "" : `: ${money(row.change, row.currency)}`} for ${row.playerId}, ${moment(row.createdAt)}`,
    unpaidBadge(row.walletState),
  ]),
];

/** @param {string} q */
export function searchCard(q) {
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
    submit: (values) => goTo(`#/search?${new URLSearchParams(values)}`),
  });
  return card("Find a player or a bet", null, box);
}

/** @param {string} q */
async function matches(q) {
  const found = await admin(`search?${new URLSearchParams({ q })}`);
  const others = otherMatches(found);
  const columns = [
    { title: "Timeline", cell: (/** @type {Child[]} */ [link]) => link },
    { title: "What", class: "text", cell: (/** @type {Child[]} */ [, what, mark]) => [what, " ", mark] },
  ];
  const all = () =>
    found.morePlayers && h("a", { class: "button compact", href: `#/search?${new URLSearchParams({ q, all: "1" })}` }, "All matching players");
  return [
    others.length > 0 && card("Timelines", null, dataTable({ label: "Timelines", rows: others, columns })),
    found.players.length > 0 &&
      card("Players", [found.morePlayers && hint(`The first ${found.players.length}`), all()], playersTable(found.players), all()),
    found.seats.length > 0 &&
      card("Names at tables", found.seats.length >= MAX_SEATS && hint(`The first ${MAX_SEATS}`), seatsTable(found.seats)),
    others.length + found.players.length + found.seats.length === 0 &&
      h("p", { class: "panel empty" }, `Nothing matches “${q}”.`),
  ];
}

/** @type {import("../kit/types.js").Panel} */
export const search = {
  route: "search",
  title: "Players",
  icon: "search",
  permission: "view",
  async render(visit) {
    const q = visit.query.get("q")?.trim() ?? "";
    const results = q && !visit.query.has("all") ? await matches(q) : [await playerList(visit, q)];
    return [searchCard(q), ...results];
  },
};
