// Every player, in pages: a row for each currency that they hold.

import { h } from "../../shared/dom.js";
import { badge, dataTable, hint } from "../../shared/widgets.js";
import { currencyFilter, filtered } from "../kit/filtered.js";
import { moment, money } from "../kit/format.js";
import { optionsOf, refusal } from "../kit/forms.js";
import { longList } from "../kit/long-list.js";
import { card, change, onPhone, playerLink } from "../kit/parts.js";

/** @typedef {import("../kit/types.js").PlayerSummary & {excluded: boolean, currency: string, balance: string, netResult: string, lastPlayedAt: string | null}} Account */
/** @typedef {Record<string, [label: string, query: Record<string, string>]>} Choices by their name in the address */

/** @type {Choices} */
const SORTS = {
  "": ["Played last", {}],
  idle: ["Away longest", { sort: "lastPlay", order: "asc" }],
  richest: ["Highest balance", { sort: "balance", order: "desc" }],
  poorest: ["Lowest balance", { sort: "balance", order: "asc" }],
  won: ["Won most", { sort: "netResult", order: "desc" }],
  lost: ["Lost most", { sort: "netResult", order: "asc" }],
};

/** @type {Choices} */
const STANDINGS = {
  "": ["Everyone", {}],
  blocked: ["Blocked", { blocked: "true" }],
  excluded: ["Excluded", { excluded: "true" }],
  neither: ["Neither", { blocked: "false", excluded: "false" }],
};

/** @param {Choices} choices */
const labelsOf = (choices) => optionsOf(Object.keys(choices), (name) => choices[name][0]);

/** @param {Account} row */
const lastPlay = ({ lastPlayedAt }) => (lastPlayedAt ? moment(lastPlayedAt) : "Never played");

/** @type {import("../../shared/widgets.js").Column<Account>[]} */
const COLUMNS = [
  {
    title: "Nickname",
    class: "text",
    cell: (row) => [
      playerLink(row.playerId, row.nickname),
      " ",
      row.blocked && badge("blocked", "bad"),
      " ",
      row.excluded && badge("excluded", "bad"),
      onPhone(lastPlay(row)),
    ],
  },
  { title: "Player id", class: "optional", cell: (row) => h("code", {}, row.playerId) },
  { title: "Last play", class: "optional nowrap", cell: lastPlay },
  {
    title: "Balance",
    class: "number",
    cell: (row) => [money(row.balance, row.currency), onPhone("net ", change(row.netResult))],
  },
  { title: "Net result", class: "number optional", cell: (row) => change(row.netResult) },
];

/**
 * @param {import("../kit/types.js").Visit} visit
 * @param {string} q part of an id or a nickname
 */
export async function playerList(visit, q) {
  const fields = [
    { name: "sort", label: "Order", options: labelsOf(SORTS) },
    await currencyFilter(),
    { name: "standing", label: "Standing", options: labelsOf(STANDINGS) },
  ];
  const list = await filtered(visit, fields, async ({ sort, currency, standing }) => {
    const order = SORTS[sort]?.[1] ?? {};
    if (!currency && ["balance", "netResult"].includes(order.sort))
      throw refusal("currency", "Choose a currency, since amounts in two cannot be compared.");
    const empty = q || currency || standing ? "No player matches." : "Nobody has played yet.";
    const filter = { q, currency, ...order, ...STANDINGS[standing]?.[1] };
    return longList(visit.viewState, "players", "after", filter, (/** @type {Account[]} */ rows) =>
      dataTable({ label: "Players", rows, columns: COLUMNS, empty }),
    );
  });
  const note = hint("A row for each currency that a player holds. The net result is theirs: returns less stakes.");
  return card(q ? `Players matching “${q}”` : "Players", null, note, list);
}
