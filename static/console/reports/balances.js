// Where each currency's money is now.

import { h } from "../../shared/dom.js";
import { dataTable, hint } from "../../shared/widgets.js";
import { legend, shareBar } from "../kit/charts.js";
import { amount, count, currenciesOf } from "../kit/format.js";
import { card, change, downloadButton } from "../kit/parts.js";

/** @param {any[]} rows */
export function balances(rows) {
  const parts = [
    { key: "playerBalances", label: "Player balances", tone: "blue" },
    { key: "openStakes", label: "Open stakes", tone: "gold" },
    { key: "ggr", label: "Revenue of all time", tone: "green" },
  ];
  const bar = (/** @type {any} */ row) => {
    const sizes = parts.map(({ key }) => Math.max(0, Number(row[key])));
    return shareBar(
      parts.map(({ tone }, index) => ({ tone, share: sizes[index] / (sizes.reduce((a, b) => a + b) || 1) })),
    );
  };
  const table = dataTable({
    label: "Balances",
    rows: currenciesOf(rows).flatMap((code) => rows.filter(({ currency }) => currency === code)),
    empty: "No money has come in yet.",
    columns: [
      { title: "Currency", cell: (row) => h("div", { class: "bars" }, row.currency, bar(row)) },
      { title: "Players", class: "number optional", cell: (row) => count(row.players) },
      { title: "Player balances", class: "number", cell: (row) => amount(row.playerBalances) },
      { title: "Open rounds", class: "number optional", cell: (row) => count(row.openRounds) },
      { title: "Open stakes", class: "number", cell: (row) => amount(row.openStakes) },
      { title: "Revenue of all time", class: "number optional", cell: (row) => change(row.ggr) },
      { title: "Net deposits", class: "number optional", cell: (row) => amount(row.netDeposits) },
    ],
  });
  return card(
    "Balances now",
    downloadButton("Balances CSV", "reports/balances?format=csv"),
    table,
    legend(parts),
    hint("Player balances, open stakes and revenue add up to net deposits."),
  );
}
