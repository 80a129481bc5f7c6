// The first panel: what needs a person, today's money, and the risk in open rounds.

import { h } from "../../shared/dom.js";
import { DEMO } from "../../shared/money.js";
import { messageOf } from "../../shared/toast.js";
import { hint, notice } from "../../shared/widgets.js";
import { concernNotice, concernsOf, CONTROLS } from "../overview/concerns.js";
import { count, dayRule } from "../kit/format.js";
import { gameName } from "../kit/games.js";
import { card } from "../kit/parts.js";
import { briefly, patch, poll, warnIfStale } from "../kit/polling.js";
import { admin, may } from "../kit/session.js";
import { largestWins, openRounds } from "../overview/risk.js";
import { today } from "../overview/today.js";
import { lastDays } from "../reports/days.js";
import { searchCard } from "./search.js";

/** @import { Concern } from "../overview/concerns.js" */
/** @typedef {{game: string, currency: string, days: number, rounds: number, actualReturn: string, theoreticalReturn: string, deviations: string | number}} Improbable */

/**
 * @typedef {object} Dashboard
 * @property {string} day
 * @property {string} comparedDay
 * @property {import("../overview/today.js").Line[]} lines
 * @property {import("../overview/risk.js").Exposure[]} exposure
 * @property {import("../overview/risk.js").Win[]} largestWins
 * @property {Improbable[]} improbable
 */

const INTERVAL_MS = 10_000;

/**
 * @param {Improbable} finding
 * @param {string} day
 * @returns {Concern}
 */
function improbable({ game, currency, days, rounds, actualReturn, theoreticalReturn, deviations }, day) {
  const distance = `${Math.abs(Number(deviations)).toFixed(1)} standard deviations too ${Number(deviations) > 0 ? "high" : "low"}`;
  return {
    tone: currency === DEMO ? "warn" : "bad",
    text:
      `${gameName(game)} returned ${actualReturn}% in ${currency === DEMO ? "play money" : currency} ` +
      `${days === 1 ? "today" : `over ${days} days`}, against ${theoreticalReturn}% in theory. ` +
      `For ${count(rounds)} rounds that is improbable: ${distance}.`,
    place: { route: "reports", query: { ...lastDays(day, days), currency }, label: Number(deviations) > 0 ? "See who won" : "Open Reports" },
  };
}

/**
 * @param {any} controls
 * @param {Dashboard | null} dashboard
 */
function attention(controls, dashboard) {
  const concerns = [...concernsOf(controls), ...(dashboard?.improbable.map((finding) => improbable(finding, dashboard.day)) ?? [])];
  if (controls.backup.intervalSeconds === 0)
    concerns.push({ tone: "warn", text: "Scheduled backups are off, and so is the audit that each one gets.", place: CONTROLS });
  if (concerns.length === 0) {
    const returns = dashboard ? ", and no game's return is improbable" : "";
    return notice("good", h("strong", {}, "Nothing needs attention."), ` Payments and backups raise no warning${returns}.`);
  }
  const worstFirst = concerns.toSorted((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
  return card("Needs attention", null, h("div", { class: "stack tight" }, worstFirst.map((concern) => concernNotice(concern, "overview"))));
}

/**
 * @param {Dashboard} dashboard
 * @param {string} rule when a day begins
 */
function figures(dashboard, rule) {
  /** @param {boolean} isDemo */
  function part(isDemo) {
    /** @type {<Row extends {currency: string}>(rows: Row[]) => Row[]} */
    const own = (rows) => rows.filter(({ currency }) => (currency === DEMO) === isDemo);
    return { lines: own(dashboard.lines), exposure: own(dashboard.exposure), wins: own(dashboard.largestWins) };
  }
  const [real, demo] = [part(false), part(true)];
  const cards = [
    card("Today", null, today("Today", real.lines, dashboard, rule)),
    h(
      "div",
      { class: "columns wide-end" },
      card("Open rounds", null, openRounds("Open rounds", real.exposure, "real")),
      card("Largest wins of 7 days", null, largestWins("Largest wins", real.wins, "real")),
    ),
  ];
  if (Object.values(demo).every((rows) => rows.length === 0)) return cards;
  /** @type {(title: string, content: import("../../shared/dom.js").Child[]) => HTMLElement} */
  const titled = (title, content) => h("div", { class: "stack tight" }, h("h3", {}, title), content);
  const play = card(
    "Play money",
    hint("DEMO is worth nothing, and is in none of the figures above."),
    today("Today in DEMO", demo.lines, dashboard),
    h(
      "div",
      { class: "columns wide-end" },
      titled("Open rounds", openRounds("Open rounds in DEMO", demo.exposure, "play")),
      titled("Largest wins of 7 days", largestWins("Largest wins in DEMO", demo.wins, "play")),
    ),
  );
  return [...cards, h("div", { class: "play-money" }, play)];
}

/** @type {import("../kit/types.js").Panel} */
export const overview = {
  route: "overview",
  title: "Overview",
  icon: "diamond",
  permission: "view",
  showsConcerns: true,
  async render({ signal }) {
    let controls = await admin("controls");
    /** @type {Dashboard | null} */
    let dashboard = null;
    const [problem, concerns] = [h("div", { role: "status" }), h("div", {}, attention(controls, null))];
    const money = h("div", { class: "stack" }, h("p", { class: "panel empty" }, "Adding up the rounds…"));

    // Apart, so that a slow or failing sum keeps no warning from the screen.
    async function refreshControls() {
      controls = await admin("controls", { background: true });
      patch(concerns, [attention(controls, dashboard)]);
    }
    async function refreshMoney() {
      const fresh = (dashboard = await admin("dashboard", { background: true }));
      patch(concerns, [attention(controls, fresh)]);
      patch(money, figures(fresh, dayRule(controls)));
    }

    const report = warnIfStale(problem);
    poll(signal, INTERVAL_MS, refreshControls, report);
    if (!may("review")) return [problem, concerns, searchCard(""), hint("Your role does not see the casino's revenue or risk.")];
    const late = h("div", { role: "status" });
    /** @param {unknown} error */
    const reportMoney = (error) =>
      dashboard || !error
        ? warnIfStale(late)(error)
        : patch(money, [notice("warn", `The figures have not come, and are being asked for again. ${messageOf(error)}`)]);
    const first = refreshMoney().catch(reportMoney);
    first.then(() => poll(signal, INTERVAL_MS, refreshMoney, reportMoney));
    await briefly(first);
    return [problem, concerns, late, money];
  },
};
