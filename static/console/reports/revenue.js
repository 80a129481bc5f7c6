// Revenue by day and game. One currency is charted at a time, since no two may be added.

import { h } from "../../shared/dom.js";
import { sum, toMinor } from "../../shared/money.js";
import { DAY_MS } from "../../shared/time.js";
import { dataTable, stats } from "../../shared/widgets.js";
import { barChart, legend, shareBar } from "../kit/charts.js";
import { amount, count, decimalsOf, money, total } from "../kit/format.js";
import { gameName, gameOf, games } from "../kit/games.js";
import { change } from "../kit/parts.js";

/** @typedef {Record<string, string> & {rounds: number}} Row */

const SCALE = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

/** @param {string} text */
const minor = (text) => toMinor(text, decimalsOf(text));

/** @param {Row} row */
const played = ({ stakes, refunds }) => minor(stakes) - minor(refunds);

/**
 * @param {Row[]} rows
 * @param {string} key
 */
const totalOf = (rows, key) => total(rows.map((row) => row[key]));

/** @param {Row[]} rows */
function returns(rows) {
  const shares = games.flatMap(({ id, name: label, tone }) => {
    const own = rows.filter((row) => row.game === id);
    const staked = sum(own.map(played));
    if (staked === 0n) return [];
    const won = sum(own.map((row) => minor(row.wins)));
    // Weighted from the percentages: the theoretical wins of a few cents have lost too much to rounding.
    const expected = sum(own.map((row) => played(row) * toMinor(row.theoreticalReturn ?? "0", 2)));
    return { label, tone, actual: Number((won * 10_000n) / staked) / 100, theoretical: Number(expected / staked) / 100 };
  });
  const top = Math.max(100, ...shares.map(({ actual }) => actual));
  const bars = shares.map(({ label, tone, actual, theoretical }) =>
    h(
      "div",
      { class: "bars" },
      h(
        "div",
        { class: "row spread small" },
        h("span", {}, label),
        h(
          "span",
          {},
          h("strong", {}, `${actual.toFixed(2)}%`),
          h("span", { class: "muted" }, `, in theory ${theoretical.toFixed(2)}%`),
        ),
      ),
      shareBar([{ tone, share: actual / top }]),
      shareBar([{ tone: "grey", share: theoretical / top }]),
    ),
  );
  return h(
    "div",
    { class: "stack tight" },
    h("p", { class: "label" }, "Actual return, above the theoretical in grey"),
    bars,
  );
}

/**
 * @param {Row[]} rows of one currency, at least one
 * @param {Record<string, string>} range
 */
export function revenue(rows, { from, to }) {
  const { currency } = rows[0];
  const place = (/** @type {string} */ day) => Math.round((Date.parse(day) - Date.parse(from)) / DAY_MS);
  const bars = rows.map((row) => ({
    place: place(row.day),
    tone: gameOf(row.game)?.tone ?? "grey",
    value: Number(row.ggr),
    tip: `${row.day}, ${gameName(row.game)}: ${money(row.ggr, currency)}`,
  }));
  const chart = barChart({
    title: `Revenue by day, in ${currency}`,
    bars,
    places: place(to) + 1,
    format: SCALE.format,
    span: [from, to],
  });
  /** @type {(key: string, title: string) => import("../../shared/widgets.js").Column<Row>} */
  const column = (key, title) => ({ title, class: "number optional", cell: (row) => amount(row[key]) });
  const percent = (/** @type {string | null} */ share) => (share === null ? "–" : `${share}%`);
  return [
    stats([
      ["Revenue", change(totalOf(rows, "ggr"))],
      ["Stakes", amount(totalOf(rows, "stakes"))],
      ["Wins", amount(totalOf(rows, "wins"))],
      ["Refunds", amount(totalOf(rows, "refunds"))],
      ["Bonus wins", amount(totalOf(rows, "bonusWins"))],
      ["Rounds", count(rows.reduce((rounds, row) => rounds + row.rounds, 0))],
    ]),
    h(
      "div",
      { class: "columns lopsided" },
      h("div", { class: "stack tight tall" }, chart, legend(games.map(({ name, tone }) => ({ label: name, tone })))),
      returns(rows),
    ),
    dataTable({
      label: `Revenue in ${currency}`,
      rows: rows.toSorted((a, b) => b.day.localeCompare(a.day)),
      columns: [
        { title: "Day", class: "nowrap", cell: (row) => row.day },
        { title: "Game", cell: (row) => gameName(row.game) },
        { title: "Rounds", class: "number optional", cell: (row) => count(row.rounds) },
        column("stakes", "Stakes"),
        column("wins", "Wins"),
        column("refunds", "Refunds"),
        column("bonusWins", "Bonus wins"),
        { title: "Revenue", class: "number", cell: (row) => change(row.ggr) },
        { title: "Return", class: "number", cell: (row) => percent(row.actualReturn) },
        { title: "In theory", class: "number optional", cell: (row) => percent(row.theoreticalReturn) },
      ],
    }),
  ];
}
