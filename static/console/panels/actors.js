// Every actor, live: totals, the last hour, and a table that the server sorts.

import { h } from "../../shared/dom.js";
import { badge, button, dataTable, hint, stats } from "../../shared/widgets.js";
import { legend, lineChart } from "../kit/charts.js";
import { age, count, micros, minute } from "../kit/format.js";
import { actorKind } from "../kit/games.js";
import { address, card } from "../kit/parts.js";
import { patch, poll, warnIfStale } from "../kit/polling.js";
import { admin } from "../kit/session.js";

const INTERVAL_MS = 2000;
const HISTORY_INTERVAL_MS = 10_000;
const ROWS = 100;
const STUCK_MS = 1000;

/** @type {[key: string, title: string, format: (value: number) => string][]} */
export const FIGURES = [
  ["mailboxDepth", "Mailbox", count],
  ["mailboxHighWater", "Highest", count],
  ["messagesPerSecond", "Msg/s", count],
  ["waitMicrosP50", "Wait p50", micros],
  ["waitMicrosP99", "Wait p99", micros],
  ["handlingMicrosP50", "Handle p50", micros],
  ["handlingMicrosP99", "Handle p99", micros],
  ["restarts", "Restarts", count],
  ["refusals", "Refusals", count],
  ["ageSeconds", "Age", age],
];

/** @param {number | null} busyMs */
export const stuckBadge = (busyMs) =>
  busyMs !== null && busyMs >= STUCK_MS && badge(`stuck ${age(Math.floor(busyMs / 1000))}`, "bad");

/** @param {any[]} kinds */
function kindsTable(kinds) {
  /** @type {[string, string, (value: number) => string, string?][]} */
  const figures = [
    ["actors", "Actors", count],
    ["mailboxDepth", "Mailbox", count],
    ["messagesPerSecond", "Msg/s", count],
    ["messagesHandled", "Handled", count, "optional"],
    ["waitMicrosP99", "Wait p99", micros, "optional"],
    ["handlingMicrosP99", "Handle p99", micros, "optional"],
    ["restarts", "Restarts", count],
    ["refusals", "Refusals", count, "optional"],
  ];
  return dataTable({
    label: "Totals by kind",
    rows: kinds,
    columns: [
      {
        title: "Kind",
        cell: (row) => [
          h("span", { class: `key ${actorKind(row.kind).tone}` }, actorKind(row.kind).name),
          " ",
          stuckBadge(row.longestBusyMs),
        ],
      },
      ...figures.map(([key, title, format, more]) => ({
        title,
        class: `number ${more ?? ""}`,
        cell: (/** @type {any} */ row) => format(row[key]),
      })),
    ],
  });
}

/** @param {any} totals */
function walletFigures({ wallet, sockets }) {
  return stats([
    ["State", wallet.failing ? badge("cannot commit", "bad") : badge("healthy", "good")],
    ["Queue", count(wallet.queue)],
    ["Batch p50", count(wallet.batchSizeP50)],
    ["Batch p99", count(wallet.batchSizeP99)],
    ["Commit p50", micros(wallet.commitMicrosP50)],
    ["Commit p99", micros(wallet.commitMicrosP99)],
    ["Commits", count(wallet.commits)],
    ["Failed", count(wallet.failedCommits)],
    ["Sockets", count(sockets)],
  ]);
}

/** @param {any[]} samples */
function lastHour(samples) {
  if (samples.length < 2) return [hint("The charts begin 20 seconds after the server starts.")];
  const times = samples.map((sample) => Date.parse(sample.at));
  const [first, last] = [times[0], times[times.length - 1]];
  const axis = { places: times.map((time) => (time - first) / (last - first)), span: [minute(first), minute(last)] };
  const kinds = Object.keys(samples[0].kinds).map((kind) => ({ kind, label: actorKind(kind).name, tone: actorKind(kind).tone }));
  const byKind = (/** @type {string} */ key) =>
    kinds.map((series) => ({ ...series, values: samples.map((sample) => Number(sample.kinds[series.kind][key])) }));
  const ofWallet = (/** @type {string} */ key) => [
    { label: "Wallet", tone: actorKind("wallet").tone, values: samples.map((sample) => Number(sample.wallet[key])) },
  ];
  const charts = [
    { title: "Actors", series: byKind("actors"), format: count },
    { title: "Messages a second", series: byKind("messagesPerSecond"), format: count },
    { title: "Mailbox depth", series: byKind("mailboxDepth"), format: count },
    { title: "Queue wait, p99", series: byKind("waitMicrosP99"), format: micros },
    { title: "Handling time, p99", series: byKind("handlingMicrosP99"), format: micros },
    { title: "Wallet queue", series: ofWallet("queue"), format: count },
    { title: "Wallet batch size, p99", series: ofWallet("batchSizeP99"), format: count },
    { title: "Wallet commit time, p99", series: ofWallet("commitMicrosP99"), format: micros },
  ];
  return [
    h(
      "div",
      { class: "charts" },
      charts.map((chart) => lineChart({ ...chart, ...axis })),
    ),
    legend(kinds),
  ];
}

/** @param {any} row */
function actorRow(row) {
  const name = row.nickname ?? (row.id === "main" ? actorKind(row.kind).name : row.id);
  const link = h("a", { href: address("actor", row.kind, row.id), class: "truncate", title: row.playerId }, name);
  const kind = row.id !== "main" && h("span", { class: "muted small optional nowrap" }, actorKind(row.kind).name);
  const cells = FIGURES.map(([key, , format]) => h("td", { class: "number" }, format(row[key])));
  return h(
    "tr",
    {},
    h(
      "td",
      {},
      h("div", { class: "row" }, h("span", { class: `key ${actorKind(row.kind).tone}` }), link, kind, stuckBadge(row.busyForMs)),
    ),
    cells,
  );
}

/** @type {import("../kit/types.js").Panel} */
export const actors = {
  route: "actors",
  title: "Actors",
  icon: "bolt",
  permission: "view",
  async render({ query, viewState, signal }) {
    const view = {
      kind: query.get("kind") ?? "",
      sort: query.get("sort") ?? "mailboxDepth",
      order: query.get("order") ?? "desc",
      limit: String(ROWS),
    };
    const [problem, kinds, wallet, charts, table] = [1, 2, 3, 4, 5].map(() => h("div", { class: "stack tight" }));
    const report = warnIfStale(problem);

    /** @param {Partial<typeof view>} change */
    function choose(change) {
      Object.assign(view, change);
      viewState.setQuery(change);
      refresh(false).catch(report);
    }

    /**
     * @param {string} key
     * @param {string} title
     */
    function heading(key, title) {
      const [natural, reverse] = key === "kind" ? ["asc", "desc"] : ["desc", "asc"];
      const onclick = () =>
        choose({ sort: key, order: view.sort === key && view.order === natural ? reverse : natural });
      const sorted = view.sort === key ? `${view.order}ending` : null;
      return h(
        "th",
        { scope: "col", class: key === "kind" ? null : "number", "aria-sort": sorted },
        h("button", { type: "button", class: "sort", onclick }, title),
      );
    }

    /** @param {boolean} background */
    async function refresh(background) {
      const asked = String(new URLSearchParams(view));
      const [totals, rows] = await Promise.all([
        admin("totals", { background }),
        admin(`actors?${asked}`, { background }),
      ]);
      if (asked !== String(new URLSearchParams(view))) return;
      patch(kinds, [kindsTable(totals.kinds)]);
      patch(wallet, [walletFigures(totals)]);
      const all = totals.kinds.find((/** @type {any} */ total) => total.kind === view.kind)?.actors ?? totals.actors;
      const filters = [{ kind: "" }, ...totals.kinds].map(({ kind }) =>
        button(
          { class: "compact", "aria-pressed": view.kind === kind, onclick: () => choose({ kind }) },
          kind ? actorKind(kind).name : "All",
        ),
      );
      const head = h(
        "tr",
        {},
        heading("kind", "Actor"),
        FIGURES.map(([key, title]) => heading(key, title)),
      );
      const list = h(
        "table",
        { class: "table actors", "aria-label": "Actors" },
        h("thead", {}, head),
        h("tbody", {}, rows.map(actorRow)),
      );
      patch(table, [
        h("div", { class: "row wrap", role: "group", "aria-label": "Kind" }, filters),
        h("div", { class: "table-scroll", tabindex: 0 }, list),
        hint(
          all > ROWS
            ? `The first ${ROWS} of ${count(all)}, in this order.`
            : `${all} running. An actor retires when its player or table has gone.`,
        ),
      ]);
    }

    const refreshCharts = async () => patch(charts, lastHour(await admin("totals/history", { background: true })));
    await Promise.all([refresh(false), refreshCharts()]);
    poll(signal, INTERVAL_MS, () => refresh(true), report);
    poll(signal, HISTORY_INTERVAL_MS, refreshCharts);
    return [
      problem,
      h("div", { class: "columns lopsided" }, card("Totals", null, kinds), card("Wallet", null, wallet)),
      card("The last hour", null, charts),
      card("Live actors", null, table),
    ];
  },
};
