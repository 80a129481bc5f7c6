// Lists in pages. When its view is drawn again, a list is as long as it was left.

import { fill, h } from "../../shared/dom.js";
import { toastError } from "../../shared/toast.js";
import { button } from "../../shared/widgets.js";
import { admin } from "./session.js";

/** @import { Child } from "../../shared/dom.js" */
/** @import { ViewState } from "./view-state.js" */

const PAGE_ROWS = 50;
const MAX_ROWS_A_REQUEST = 500;

/**
 * The ways in which routes give pages, by the parameter that says where one begins.
 * @type {Record<"before" | "after", {moreLabel: string, read: (reply: any, limit: number, path: string) => {page: any[], next: unknown}}>}
 */
const PAGINGS = {
  // The rows alone, newest first.
  before: { moreLabel: "Show older", read: (page, limit) => ({ page, next: page[limit - 1]?.id ?? null }) },
  // The rows under the route's own name, beside the next cursor.
  after: { moreLabel: "Show more", read: (reply, _, path) => ({ page: reply[path], next: reply.next }) },
};

/**
 * @template Row
 * @param {ViewState} viewState
 * @param {string} path under /api/admin/
 * @param {keyof typeof PAGINGS} cursor
 * @param {Record<string, string>} filter
 * @param {(rows: Row[]) => Child} render
 */
export async function longList(viewState, path, cursor, filter, render) {
  const { moreLabel, read } = PAGINGS[cursor];
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value !== ""));
  const shown = viewState.keep(`${path}?${query}`, { count: 0 });
  /** @type {Row[]} */
  const rows = [];
  const list = h("div", { class: "stack" });
  const more = button({ onclick: showMore }, moreLabel);

  /** @param {number} wanted */
  async function growTo(wanted) {
    while (rows.length < wanted && !more.hidden) {
      const limit = Math.min(wanted - rows.length, MAX_ROWS_A_REQUEST);
      query.set("limit", String(limit));
      const { page, next } = read(await admin(`${path}?${query}`), limit, path);
      rows.push(...page);
      query.set(cursor, String(next));
      more.hidden = next === null;
    }
    shown.count = rows.length;
    fill(list, render(rows));
  }

  async function showMore() {
    more.disabled = true;
    await growTo(rows.length + PAGE_ROWS).catch(toastError);
    more.disabled = false;
  }

  await growTo(Math.ceil(Math.max(shown.count, 1) / PAGE_ROWS) * PAGE_ROWS);
  return h("div", { class: "stack" }, list, more);
}
