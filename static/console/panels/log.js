// The change log: who changed what, why, from what to what.

import { h } from "../../shared/dom.js";
import { badge, dataTable } from "../../shared/widgets.js";
import { moment } from "../kit/format.js";
import { form, valuesOf } from "../kit/forms.js";
import { gameName, roundKinds } from "../kit/games.js";
import { ACTION_FILTERS, ACTION_NAMES, fieldName, valueName } from "../kit/log-words.js";
import { longList } from "../kit/long-list.js";
import { card, downloadButton, playerLink, timelineLink } from "../kit/parts.js";
import { goTo } from "../kit/view-state.js";

/** @typedef {{id: number, at: string, who: string, address: string | null, action: string, subject: string, reason: string | null, from: any, to: any}} Change */

/** @param {any} value */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * The fields that differ, and the currency that they are in.
 * @param {Change} change
 */
function difference({ action, from, to }) {
  if (!isRecord(to)) return [from === null || isRecord(from) ? valueName(to) : `${valueName(from)} → ${valueName(to)}`];
  const differs = (/** @type {string} */ key) =>
    JSON.stringify(from?.[key] ?? null) !== JSON.stringify(to[key] ?? null);
  // A pending removal of a limit is a new field that holds null.
  const keys = Object.keys({ ...from, ...to }).filter(
    (key) => key === "currency" || differs(key) || (key.endsWith(" pending") && key in to !== key in (from ?? {})),
  );
  // What a restore counted is labelled in words already.
  const label = (/** @type {string} */ key) => (action === "database.restore" && key.includes(" ") ? key : fieldName(key));
  return keys.map((key) =>
    h(
      "span",
      { class: "pair" },
      h("span", { class: "muted" }, `${label(key)} `),
      from?.[key] !== undefined && differs(key) && `${valueName(from[key], key)} → `,
      valueName(to[key], key),
    ),
  );
}

/** @param {string} subject */
function subjectLink(subject) {
  const [, kind, id] = /^(\w+):(.*)$/s.exec(subject) ?? [];
  if (kind === "player") return playerLink(id);
  if (roundKinds().includes(kind)) return timelineLink(kind, id);
  if (id === "all") return `all ${kind}s`;
  if (kind === "game") return gameName(id);
  return kind === "payment" ? `payment ${id}` : id;
}

/**
 * @param {import("../kit/view-state.js").ViewState} viewState
 * @param {Record<string, string>} filter
 */
export function changeList(viewState, filter) {
  /** @type {import("../../shared/widgets.js").Column<Change>[]} */
  const columns = [
    { title: "When", class: "nowrap muted", cell: (row) => moment(row.at) },
    { title: "Who", cell: (row) => [row.who, row.address && h("div", { class: "muted small" }, row.address)] },
    {
      title: "What",
      class: "text",
      cell: (row) => [
        badge(ACTION_NAMES[row.action] ?? row.action, row.action === "login.failed" ? "bad" : ""),
        !filter.subject && h("div", {}, subjectLink(row.subject)),
      ],
    },
    { title: "Change", class: "text", cell: difference },
    { title: "Why", class: "text", cell: (row) => row.reason },
  ];
  return longList(viewState, "changes", "before", filter, (/** @type {Change[]} */ rows) =>
    h("div", { class: "folding" }, dataTable({ label: "Changes", rows, columns, empty: "No such changes." })),
  );
}

/** @type {import("../kit/types.js").Panel} */
export const log = {
  route: "log",
  title: "Log",
  icon: "history",
  permission: "review",
  async render({ query, viewState }) {
    const filter = Object.fromEntries(query);
    const filters = form({
      class: "inline-form",
      fields: [
        { name: "action", label: "What", value: filter.action, options: { "": "Everything", ...ACTION_FILTERS }, optional: true },
        { name: "who", label: "Who", value: filter.who, optional: true },
      ],
      action: "Filter",
      submit: (values) => goTo(`#/log?${new URLSearchParams(values)}`),
    });
    return [
      card(
        "Change log",
        downloadButton(
          "Newest 500 as CSV",
          () => `changes?${new URLSearchParams({ ...filter, ...valuesOf(filters), limit: "500", format: "csv" })}`,
        ),
        filters,
        await changeList(viewState, filter),
      ),
    ];
  },
};
