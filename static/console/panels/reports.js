// Revenue and balances. One currency is charted at a time, since no two may be added.

import { fill, h } from "../../shared/dom.js";
import { sum, toDecimal, toMinor } from "../../shared/money.js";
import { messageOf } from "../../shared/toast.js";
import { button, dataTable, notice, stats } from "../../shared/widgets.js";
import { barChart, legend, shareBar } from "../kit/charts.js";
import { amount, count, decimalsOf, money } from "../kit/format.js";
import { form, valuesOf } from "../kit/forms.js";
import { gameName, gameOf, games } from "../kit/games.js";
import { card, change, downloadButton, hint } from "../kit/parts.js";
import { admin } from "../kit/session.js";

/** @typedef {Record<string, string> & {rounds: number}} Row */

const DAY_MS = 86_400_000;
const DEFAULT_DAYS = 30;
const SCALE = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

/**
 * @param {Row[]} rows of one currency, at least one
 * @param {string} key
 */
const minorTotal = (rows, key) => sum(rows.map((row) => toMinor(row[key], decimalsOf(row[key]))));

/**
 * @param {Row[]} rows
 * @param {string} key
 */
const total = (rows, key) => toDecimal(minorTotal(rows, key), decimalsOf(rows[0][key]));

/** @param {Row[]} rows */
function returns(rows) {
  const shares = games.flatMap(({ id, name: label, tone }) => {
    const own = rows.filter((row) => row.game === id);
    const played = minorTotal(own, "stakes") - minorTotal(own, "refunds");
    if (played === 0n) return [];
    // Weighted from the percentages: the theoretical wins of a few cents have lost too much to rounding.
    const expected = sum(
      own.map(
        (row) =>
          (minorTotal([row], "stakes") - minorTotal([row], "refunds")) * toMinor(row.theoreticalReturn ?? "0", 2),
      ),
    );
    return [
      {
        label,
        tone,
        actual: Number((minorTotal(own, "wins") * 10_000n) / played) / 100,
        theoretical: Number(expected / played) / 100,
      },
    ];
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
function revenue(rows, { from, to }) {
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
      ["Revenue", change(total(rows, "ggr"))],
      ["Stakes", amount(total(rows, "stakes"))],
      ["Wins", amount(total(rows, "wins"))],
      ["Refunds", amount(total(rows, "refunds"))],
      ["Bonus wins", amount(total(rows, "bonusWins"))],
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

/** @param {any[]} rows */
function balances(rows) {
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
    rows,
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

/**
 * @param {(typeof games)[number]} game
 * @param {Record<string, string>} range
 */
function gameReport(game, range) {
  try {
    return game.console?.report?.(range);
  } catch (error) {
    return card(game.name, null, notice("bad", messageOf(error)));
  }
}

/** @type {import("../kit/types.js").Panel} */
export const reports = {
  route: "reports",
  title: "Reports",
  icon: "chart",
  permission: "review",
  async render({ query, viewState }) {
    const [held, { today, reportOffset }] = await Promise.all([admin("reports/balances"), admin("controls")]);
    const body = h("div", { class: "stack" });
    const ofGames = h("div", { class: "stack" });
    let chosen = query.get("currency") ?? "";
    let asked = {};

    /** @param {Record<string, string>} range */
    async function load(range) {
      asked = range;
      /** @type {Row[]} */
      const rows = await admin(`reports/ggr?${new URLSearchParams(range)}`);
      if (asked !== range) return;
      fill(ofGames, games.map((game) => gameReport(game, range)));
      // Real money first.
      const currencies = [...new Set(rows.map((row) => row.currency))].sort(
        (a, b) => Number(a === "DEMO") - Number(b === "DEMO") || a.localeCompare(b),
      );
      const view = h("div", { class: "stack" });
      const choose = (/** @type {string} */ currency) => {
        viewState.setQuery({ currency });
        show(currency);
      };
      const choices = currencies.map((code) => button({ class: "compact", onclick: () => choose(code) }, code));
      /** @param {string} code */
      function show(code) {
        chosen = code;
        choices.forEach((choice, index) => (choice.ariaPressed = String(currencies[index] === code)));
        fill(
          view,
          revenue(
            rows.filter((row) => row.currency === code),
            range,
          ),
        );
      }
      if (rows.length === 0) return fill(body, h("p", { class: "empty" }, "No round ended on these days."));
      fill(body, h("div", { class: "row wrap", role: "group", "aria-label": "Currency" }, choices), view);
      show(currencies.includes(chosen) ? chosen : currencies[0]);
    }

    const from =
      query.get("from") ?? new Date(Date.parse(today) - (DEFAULT_DAYS - 1) * DAY_MS).toISOString().slice(0, 10);
    const to = query.get("to") ?? today;
    const days = form({
      class: "inline-form",
      fields: [
        { name: "from", label: "From", value: from, attributes: { type: "date" } },
        { name: "to", label: "To", value: to, attributes: { type: "date" } },
      ],
      action: "Show",
      submit: (range) => load(range).then(() => viewState.setQuery(range)),
    });
    const csv = downloadButton("Revenue CSV", () => {
      const range = valuesOf(days);
      if (!range.from || !range.to) throw new Error("Choose both days first.");
      // The screen follows, so that it never shows other days than the file.
      days.requestSubmit();
      return `reports/ggr?${new URLSearchParams(range)}&format=csv`;
    });
    await load({ from, to }).catch((error) => fill(body, notice("bad", messageOf(error))));
    return [
      balances(held),
      card(
        "Gross gaming revenue",
        csv,
        days,
        hint(
          `Stakes less wins, refunds and bonus wins, by the day a round ended. Days begin at midnight, UTC${reportOffset}.`,
        ),
        body,
      ),
      ofGames,
    ];
  },
};
