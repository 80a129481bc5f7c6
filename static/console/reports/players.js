// Who won most from the house, in one currency.

import { dataTable, hint } from "../../shared/widgets.js";
import { amount, count } from "../kit/format.js";
import { change, playerLink } from "../kit/parts.js";
import { admin } from "../kit/session.js";

const SHOWN = 20;

/**
 * @param {import("./days.js").Days} days
 * @param {string} currency
 */
export async function playersReport(days, currency) {
  /** @type {{playerId: string, stakes: string, wins: string, ggr: string, rounds: number}[]} */
  const rows = await admin(`reports/players?${new URLSearchParams({ ...days, currency, limit: String(SHOWN + 1) })}`);
  const table = dataTable({
    label: `Players in ${currency}`,
    rows: rows.slice(0, SHOWN),
    empty: "Nobody played on these days.",
    columns: [
      { title: "Player", class: "text", cell: (row) => playerLink(row.playerId) },
      { title: "Rounds", class: "number optional", cell: (row) => count(row.rounds) },
      { title: "Stakes", class: "number", cell: (row) => amount(row.stakes) },
      { title: "Wins", class: "number optional", cell: (row) => amount(row.wins) },
      { title: "Revenue", class: "number", cell: (row) => change(row.ggr) },
    ],
  });
  const cut = rows.length > SHOWN && ` These are the first ${SHOWN}, and the CSV has everyone.`;
  return [hint(`In ${currency}, largest winners first. Revenue is the house's, so a winner's is negative.`, cut), table];
}
