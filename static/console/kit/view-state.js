// What one entry of the browser's history remembers, so that Back, or redrawing a panel, returns to the same spot.
// Filters go into the address instead, where they also outlive a reload and can be sent to a colleague.

import { randomHex } from "../../shared/random.js";

const MAX_KEPT = 100;

/** @type {Map<string, ViewState>} */
const states = new Map();

/** @param {Element} stage */
const scrollers = (stage) => [...stage.querySelectorAll(".table-scroll")];
/** @param {Element} scroller */
const nameOf = (scroller) => `scroll ${scroller.firstElementChild?.ariaLabel}`;

export class ViewState {
  /** @type {Map<string, any>} */
  #memory = new Map();

  /** That of the history's current entry. */
  static here() {
    if (!history.state?.viewState) history.replaceState({ viewState: randomHex(8) }, "");
    const viewState = states.get(history.state.viewState) ?? new ViewState();
    states.set(history.state.viewState, viewState);
    if (states.size > MAX_KEPT) states.delete([...states.keys()][0]);
    return viewState;
  }

  /**
   * An object that is the same each time this view is drawn.
   * @template {object} Kept
   * @param {string} name
   * @param {Kept} initial
   * @returns {Kept}
   */
  keep(name, initial) {
    if (!this.#memory.has(name)) this.#memory.set(name, initial);
    return this.#memory.get(name);
  }

  /**
   * Writes filters into the address, without a new entry in the history.
   * @param {Record<string, string>} values an empty one is taken out
   */
  setQuery(values) {
    if (states.get(history.state?.viewState) !== this) return;
    const [path, search] = location.hash.split("?");
    const query = new URLSearchParams(search);
    for (const [name, value] of Object.entries(values)) {
      if (value === "") query.delete(name);
      else query.set(name, value);
    }
    history.replaceState(history.state, "", `${path || "#/"}${String(query) && "?"}${query}`);
  }

  /** @param {Element} stage */
  noteScroll(stage) {
    this.#memory.set("scroll", scrollY);
    for (const list of scrollers(stage)) this.#memory.set(nameOf(list), [list.scrollLeft, list.scrollTop]);
  }

  /** @param {Element} stage */
  restoreScroll(stage) {
    for (const list of scrollers(stage)) list.scrollTo(...(this.#memory.get(nameOf(list)) ?? [0, 0]));
    scrollTo(0, this.#memory.get("scroll") ?? 0);
  }
}

/** For the end of a session: the next member must not find this one's drafts. */
export const forgetViewStates = () => states.clear();

/** Has the frame draw the open panel again, from what the server says now. */
export const reloadPanel = () => dispatchEvent(new Event("reload-panel"));

/** @param {string} hash an address in the console, which is drawn again if it is the open one */
export function goTo(hash) {
  if (hash === location.hash) reloadPanel();
  else location.hash = hash;
}
