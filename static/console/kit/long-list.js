import { pagedList } from "../../shared/paged-list.js";
import { admin } from "./session.js";

const FIRST_ROWS = 50;
const MAX_ROWS_A_REQUEST = 500;

/**
 * A list in pages, newest first. When its view is drawn again, it is as long as it was left.
 * @template {{id: number}} Row
 * @param {import("./view-state.js").ViewState} viewState
 * @param {string} path under /api/admin/
 * @param {Record<string, string>} filter
 * @param {(rows: Row[]) => import("../../shared/dom.js").Child[]} render
 */
export async function longList(viewState, path, filter, render) {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value !== ""));
  const shown = viewState.keep(`${path}?${query}`, { count: 0 });
  /** @type {(limit: number, last: Row | undefined) => Promise<Row[]>} */
  const load = (limit, last) => admin(`${path}?${query}&limit=${limit}${last ? `&before=${last.id}` : ""}`);

  /** @type {Row[]} */
  const first = [];
  const wanted = Math.ceil(Math.max(shown.count, 1) / FIRST_ROWS) * FIRST_ROWS;
  while (first.length < wanted) {
    const limit = Math.min(wanted - first.length, MAX_ROWS_A_REQUEST);
    const rows = await load(limit, first.at(-1));
    first.push(...rows);
    if (rows.length < limit) break;
  }
  return pagedList(
    async (limit, last) => (last ? load(limit, last) : first),
    (rows) => {
      shown.count = rows.length;
      return render(rows);
    },
  );
}
