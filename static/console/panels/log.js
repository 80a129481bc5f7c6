// The change log: who changed what, why, from what to what.

import { h } from "../../shared/dom.js";
import { dataTable } from "../../shared/widgets.js";
import { pagedList } from "../../shell/paged-list.js";
import { moment } from "../format.js";
import { form } from "../forms.js";
import { badge, card, downloadButton, playerLink, timelineLink } from "../parts.js";
import { admin } from "../session.js";

/** @typedef {{id: number, at: string, who: string, address: string | null, action: string, subject: string, reason: string | null, from: any, to: any}} Change */

/** @type {[string, string][]} */
const ACTIONS = [
  ["", "Everything"],
  ["cashier", "Cashier"],
  ["bonus", "Free bets"],
  ["player", "Players"],
  ["round", "Voids"],
  ["game", "Pauses"],
  ["settings", "Game settings"],
  ["currency", "Currencies"],
  ["rates", "Rates"],
  ["staff", "Staff accounts"],
  ["login", "Logins"],
  ["login.failed", "Failed logins"],
];

/** @param {any} value */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {any} value
 * @returns {string}
 */
function words(value) {
  if (Array.isArray(value)) return value.map(words).join(", ") || "none";
  return isRecord(value) ? JSON.stringify(value) : String(value ?? "none");
}

/**
 * The fields that differ, and the currency that they are in.
 * @param {Change} change
 */
function difference({ from, to }) {
  if (!isRecord(to)) return [from === null || isRecord(from) ? words(to) : `${words(from)} → ${words(to)}`];
  const keys = Object.keys({ ...from, ...to }).filter(
    (key) => key === "currency" || words(from?.[key]) !== words(to[key]),
  );
  return keys.map((key) => {
    const isReplaced = from?.[key] !== undefined && words(from[key]) !== words(to[key]);
    const name = key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
    return h(
      "span",
      { class: "pair" },
      h("span", { class: "muted" }, `${name} `),
      isReplaced && `${words(from[key])} → `,
      words(to[key]),
    );
  });
}

/** @param {string} subject */
function subjectLink(subject) {
  const [, kind, id] = /^(\w+):(.*)$/s.exec(subject) ?? [];
  if (kind === "player") return playerLink(id);
  return ["round", "period", "room"].includes(kind) ? timelineLink(kind, id) : subject;
}

/** @param {Record<string, string>} filter */
export function changeList(filter) {
  /** @type {(limit: number, last: Change | undefined) => Promise<Change[]>} */
  const load = (limit, last) =>
    admin(
      `changes?${new URLSearchParams({ ...filter, limit: String(limit), ...(last && { before: String(last.id) }) })}`,
    );
  /** @type {import("../../shared/widgets.js").Column<Change>[]} */
  const columns = [
    { title: "When", class: "nowrap muted", cell: (row) => moment(row.at) },
    { title: "Who", cell: (row) => [row.who, row.address && h("div", { class: "muted small" }, row.address)] },
    {
      title: "What",
      class: "text",
      cell: (row) => [
        badge(row.action, row.action === "login.failed" ? "bad" : ""),
        h("div", {}, subjectLink(row.subject)),
      ],
    },
    { title: "Change", class: "text", cell: difference },
    { title: "Why", class: "text", cell: (row) => row.reason },
  ];
  return pagedList(load, (rows) => [
    h("div", { class: "folding" }, dataTable({ label: "Changes", rows, columns, empty: "No such changes." })),
  ]);
}

/** @type {import("../panels.js").Panel} */
export const log = {
  route: "log",
  title: "Log",
  icon: "history",
  permission: "review",
  async render({ query, reload }) {
    const filter = Object.fromEntries(query);
    const filters = form({
      class: "inline-form",
      fields: [
        { name: "action", label: "What", value: filter.action, options: ACTIONS, optional: true },
        { name: "who", label: "Who", value: filter.who, optional: true },
      ],
      action: "Filter",
      submit: (values) => {
        const hash = `#/log?${new URLSearchParams(values)}`;
        if (hash === location.hash) reload();
        else location.hash = hash;
      },
    });
    return [
      card(
        "Change log",
        downloadButton("Newest 500 as CSV", `changes?${query}&limit=500&format=csv`),
        filters,
        changeList(filter),
      ),
    ];
  },
};
