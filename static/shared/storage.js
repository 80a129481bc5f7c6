// Browser storage that never throws: in a third-party frame or a private window it may be refused.

export class Store {
  #open;
  #prefix;
  /** @type {Map<string, unknown>} what could not be stored, kept while the page lives */
  #fallback = new Map();

  /** @param {() => Storage} open */
  constructor(open, owner = "") {
    this.#prefix = `croupier.${owner}`;
    this.#open = open;
  }

  /**
   * @param {string} key
   * @returns {any} null when there is nothing
   */
  get(key) {
    if (this.#fallback.has(key)) return this.#fallback.get(key);
    try {
      return JSON.parse(this.#open().getItem(this.#prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value null removes it
   * @returns {boolean} whether it will outlive a reload
   */
  set(key, value) {
    try {
      if (value === null) this.#open().removeItem(this.#prefix + key);
      else this.#open().setItem(this.#prefix + key, JSON.stringify(value));
      this.#fallback.delete(key);
      return true;
    } catch {
      this.#fallback.set(key, value);
      return false;
    }
  }
}

/** Shared by every tab, and kept. */
export const browserStore = new Store(() => localStorage);
/** This tab's alone. */
export const tabStore = new Store(() => sessionStorage);

/**
 * One player's part of `browserStore`, so that nothing of theirs passes to the next account.
 * @param {string} userId
 */
export const playerStore = (userId) => new Store(() => localStorage, `${userId}.`);
