import { fill, h } from "./dom.js";
import { t } from "./text.js";
import { messageOf } from "./toast.js";
import { button, emptyNote, notice } from "./widgets.js";

const PAGE_SIZE = 50;

/**
 * Asks for the page of rows that are older than `last`, or for the newest.
 * @param {number} limit
 * @param {{id?: number}} [last]
 */
export const pageQuery = (limit, last) => `limit=${limit}${last ? `&before=${last.id}` : ""}`;

/**
 * Rows from the server, newest first, with a button for older ones.
 * @template Row
 * @param {(limit: number, last: Row | undefined) => Promise<Row[]>} load
 * @param {(rows: Row[], hasMore: boolean) => import("./dom.js").Child[]} render
 * @param {string} [moreLabel] for a list in another order
 */
export function pagedList(load, render, moreLabel = t("common.showOlder")) {
  /** @type {Row[]} */
  const rows = [];
  const list = h("div", { class: "stack" }, emptyNote(t("common.loading")));
  const problem = h("div", { role: "alert", hidden: true });
  const more = button({ hidden: true, onclick: loadMore });

  async function loadMore() {
    more.disabled = problem.hidden = true;
    try {
      const page = await load(PAGE_SIZE, rows[rows.length - 1]);
      rows.push(...page);
      more.hidden = page.length < PAGE_SIZE;
      fill(list, render(rows, !more.hidden));
      more.textContent = moreLabel;
    } catch (error) {
      if (rows.length === 0) fill(list);
      fill(problem, notice("bad", messageOf(error)));
      more.hidden = problem.hidden = false;
      more.textContent = t("common.tryAgain");
    }
    more.disabled = false;
  }

  loadMore();
  return h("div", { class: "stack" }, list, problem, more);
}
