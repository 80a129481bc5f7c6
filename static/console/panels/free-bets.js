// Every grant of free bets, and what it has cost.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { dataTable, hint } from "../../shared/widgets.js";
import { campaignLink, stake, state } from "../free-bets/grants.js";
import { currencyFilter, filtered } from "../kit/filtered.js";
import { moment, money } from "../kit/format.js";
import { games } from "../kit/games.js";
import { longList } from "../kit/long-list.js";
import { card, onPhone, playerLink, slowPart } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";
import { campaignsReport } from "../reports/campaigns.js";
import { lastDays } from "../reports/days.js";

/** @typedef {import("../kit/types.js").Bonus & {playerId: string, campaign: string | null, played: number, cost: string, createdAt: string}} Grant */

/**
 * @param {Grant[]} rows
 * @param {string} empty
 */
const grantsTable = (rows, empty) =>
  dataTable({
    label: "Grants",
    rows,
    empty,
    columns: [
      { title: "Player", class: "text", cell: (row) => [playerLink(row.playerId), onPhone(row.campaign)] },
      { title: "Campaign", class: "text optional", cell: (row) => campaignLink(row.campaign) ?? "–" },
      {
        title: "Granted",
        class: "optional nowrap",
        cell: (row) => [moment(row.createdAt), hint(`Until ${moment(row.expiresAt)}`)],
      },
      { title: "Stake", class: "number optional", cell: stake },
      { title: "Played", class: "number optional", cell: (row) => `${row.played} of ${row.count}` },
      {
        title: "Cost",
        class: "number",
        cell: (row) => [money(row.cost, row.currency), onPhone(`${row.played} of ${row.count} played`)],
      },
      { title: "State", class: "number", cell: state },
    ],
  });

/** @param {import("../kit/types.js").Visit} visit */
async function grants(visit) {
  const fields = [{ name: "campaign", label: "Campaign" }, { name: "playerId", label: "Player id" }, await currencyFilter()];
  const list = await filtered(visit, fields, ({ campaign, playerId, currency }) => {
    const filter = { campaign: campaign.trim(), playerId: playerId.trim(), currency };
    const empty = Object.values(filter).some(Boolean) ? "No grant matches." : "No free bets have been granted yet.";
    return longList(visit.viewState, "bonuses", "after", filter, (/** @type {Grant[]} */ rows) =>
      h("div", { class: "grants" }, grantsTable(rows, empty)),
    );
  });
  const toMany =
    may("pay") &&
    games.some((game) => game.freeBets) &&
    h("a", { class: "button compact primary", href: "#/grant" }, icon("gift"), "Grant to many");
  return card("Grants", toMany, list);
}

async function campaigns() {
  const report = h("div", { class: "stack short" });
  await slowPart(report, admin("controls").then(({ today }) => campaignsReport(lastDays(today))));
  return card("Campaigns of 30 days", h("a", { class: "small", href: "#/reports" }, "Other days"), report);
}

/** @type {import("../kit/types.js").Panel} */
export const freeBets = {
  route: "free-bets",
  title: "Free bets",
  icon: "gift",
  permission: "view",
  render: (visit) => Promise.all([may("review") && campaigns(), grants(visit)]),
};
