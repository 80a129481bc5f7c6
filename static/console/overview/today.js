// Today's play by currency and game, beside the same weekday's a week ago.

import { h } from "../../shared/dom.js";
import { dataTable, emptyNote, hint, stats } from "../../shared/widgets.js";
import { amount, count, total } from "../kit/format.js";
import { gameOrTotal, withTotals } from "../kit/games.js";
import { change, onPhone } from "../kit/parts.js";

/** @import { Child } from "../../shared/dom.js" */
/** @typedef {{stakes: string, ggr: string, rounds: number, players: number | null}} Figures */
/** @typedef {{game: string | null, currency: string, today: Figures, lastWeek: Figures}} Line without a game, its currency's total */
/** @typedef {import("../../shared/widgets.js").Column<Line>} Column */

const WEEKDAY = new Intl.DateTimeFormat("en-GB", { weekday: "short", timeZone: "UTC" });
const DAY = new Intl.DateTimeFormat("en-GB", { weekday: "long", day: "numeric", month: "long", timeZone: "UTC" });

/**
 * @param {Line[]} lines of one currency
 * @returns {Line}
 */
function totalLine(lines) {
  /** @param {Figures[]} all */
  const added = (all) => ({
    stakes: total(all.map(({ stakes }) => stakes)),
    ggr: total(all.map(({ ggr }) => ggr)),
    rounds: all.reduce((sum, { rounds }) => sum + rounds, 0),
    // Whoever played two games would count twice.
    players: null,
  });
  const [today, lastWeek] = [added(lines.map((line) => line.today)), added(lines.map((line) => line.lastWeek))];
  return { game: null, currency: lines[0].currency, today, lastWeek };
}

/**
 * @param {string} lastWeek the title of the day compared with
 * @returns {Column[]}
 */
function columns(lastWeek) {
  /** @type {(title: string, now: (figures: Figures) => Child, before?: (figures: Figures) => Child) => Column[]} */
  const compared = (title, now, before = now) => [
    { title, class: "number", cell: (line) => [now(line.today), onPhone(before(line.lastWeek))] },
    { title: lastWeek, class: "number muted optional before", cell: (line) => before(line.lastWeek) },
  ];
  return [
    { title: "Game", cell: gameOrTotal },
    ...compared("Stakes", ({ stakes }) => amount(stakes)),
    ...compared("Revenue", ({ ggr }) => change(ggr), ({ ggr }) => amount(ggr)),
    ...compared("Players", ({ players }) => players !== null && count(players)),
  ];
}

/**
 * @param {string} label
 * @param {Line[]} lines
 * @param {{day: string, comparedDay: string}} days
 * @param {string} [rule] when a day begins; the real money's card has it, with the revenue in large figures
 * @returns {Child[]}
 */
export function today(label, lines, { day, comparedDay }, rule) {
  const [now, then] = [day, comparedDay].map((name) => DAY.format(new Date(name)));
  const before = `Last ${WEEKDAY.format(new Date(comparedDay))}`;
  if (lines.length === 0)
    return [emptyNote(`No round for ${rule ? "real" : "play"} money has ended today, and none did on ${then}.`)];
  const rows = withTotals(lines, totalLine);
  const table = h("div", { class: "grouped" }, dataTable({ label, rows, columns: columns(before) }));
  if (!rule) return [table];
  const headline = stats(
    rows.filter(({ game }) => game === null).map(({ currency, today, lastWeek }) => [
      `Revenue in ${currency}`,
      h("div", {}, change(today.ggr), hint(`${before} ${amount(lastWeek.ggr)}`)),
    ]),
  );
  return [h("div", { class: "headline" }, headline), table, hint(`${now} so far. In grey, all of ${then}. ${rule}`)];
}
