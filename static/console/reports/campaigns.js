// What free bets have cost, by campaign.

import { dataTable, hint } from "../../shared/widgets.js";
import { campaignLink } from "../free-bets/grants.js";
import { count, money } from "../kit/format.js";
import { admin } from "../kit/session.js";

/** @param {import("./days.js").Days} days on which the grants were made */
export async function campaignsReport(days) {
  /** @type {{campaign: string | null, currency: string, grants: number, players: number, freeBets: number, played: number, cost: string}[]} */
  const rows = await admin(`reports/bonuses?${new URLSearchParams(days)}`);
  const table = dataTable({
    label: "Campaigns",
    rows,
    empty: "No free bets were granted on these days.",
    columns: [
      { title: "Campaign", class: "text", cell: (row) => campaignLink(row.campaign) ?? "No campaign" },
      { title: "Grants", class: "number optional", cell: (row) => count(row.grants) },
      { title: "Players", class: "number optional", cell: (row) => count(row.players) },
      { title: "Bets played", class: "number", cell: (row) => `${count(row.played)} of ${count(row.freeBets)}` },
      { title: "Cost", class: "number", cell: (row) => money(row.cost, row.currency) },
    ],
  });
  return [table, rows.length > 0 && hint("By the day of the grant. The cost is what its free bets have won so far.")];
}
