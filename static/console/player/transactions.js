import { fill, h } from "../../shared/dom.js";
import { button, dataTable } from "../../shared/widgets.js";
import { pagedList } from "../../shell/paged-list.js";
import { amount, GAME_NAMES, moment, MOVEMENT_NAMES } from "../format.js";
import { card, change, playerPath, timelineLink } from "../parts.js";
import { admin } from "../session.js";

/** @import { Movement } from "../types.js" */

/** @type {import("../../shared/widgets.js").Column<Movement>[]} */
const COLUMNS = [
  { title: "When", class: "muted", cell: (row) => moment(row.createdAt) },
  {
    title: "What",
    cell: (row) => [
      MOVEMENT_NAMES[row.type] ?? row.type,
      row.game && h("span", { class: "muted optional" }, ` · ${GAME_NAMES[row.game]}`),
    ],
  },
  {
    title: "Timeline",
    cell: (row) =>
      row.round === null ? timelineLink("transaction", row.id, `entry ${row.id}`) : timelineLink("round", row.round),
  },
  { title: "Amount", class: "number", cell: (row) => change(row.change) },
  { title: "Balance", class: "number optional", cell: (row) => row.balanceAfter && amount(row.balanceAfter) },
];

/** @type {import("../sections.js").PlayerSection} */
export function transactions({ player }) {
  const codes = player.balances.map(({ currency }) => currency);
  if (codes.length === 0) return null;
  const list = h("div", { class: "long" });
  const choices = codes.map((code) => button({ class: "compact", onclick: () => show(code) }, code));

  /** @param {string} currency */
  function show(currency) {
    choices.forEach((choice, index) => (choice.ariaPressed = String(codes[index] === currency)));
    /** @type {(limit: number, last: Movement | undefined) => Promise<Movement[]>} */
    const load = (limit, last) =>
      admin(
        `${playerPath(player.playerId)}/transactions?currency=${currency}&limit=${limit}${last ? `&before=${last.id}` : ""}`,
      );
    fill(
      list,
      pagedList(load, (rows) => [dataTable({ label: `Transactions in ${currency}`, rows, columns: COLUMNS })]),
    );
  }

  show(codes.find((code) => code !== "DEMO") ?? codes[0]);
  return card("Transactions", choices, list);
}
