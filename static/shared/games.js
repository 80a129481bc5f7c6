// The server's list of games, and the files that each has under /games/<id>/.

import { h } from "./dom.js";
import { sleep } from "./sleep.js";
import { hasText, t } from "./text.js";

/**
 * @typedef {object} Game an entry of `games` in /api/site
 * @property {string} id
 * @property {string} name
 * @property {string} blurb
 * @property {string} gameMode
 * @property {string | null} sharedRound its word for a round that several players bet on
 * @property {boolean} freeBets
 * @property {boolean} lobbyScript whether it has a lobby.js
 */

const LOAD_TIMEOUT_MS = 10_000;
const TEXT_MODULE = "/shared/text.js";

/**
 * Its name in the page's language.
 * @param {Game} game
 */
export const nameOf = ({ id, name }) => (hasText(`${id}.name`) ? t(`${id}.name`) : name);

/** @param {Game} game */
export const blurbOf = ({ id, blurb }) => (hasText(`${id}.blurb`) ? t(`${id}.blurb`) : blurb);

/**
 * The default export of a game's module, once the `stylesheet` that it names has loaded.
 * Null if it is missing, broken or stalled, so that one game cannot take a page down.
 * @param {Game} game
 * @param {string} file
 * @returns {Promise<any>}
 */
export function loadGameModule({ id }, file) {
  const load = async () => {
    // Safari fails when several modules at once import one that is still in a top-level await.
    await import(TEXT_MODULE);
    const module = (await import(`/games/${id}/${file}`)).default;
    if (!module.stylesheet) return module;
    const href = `/games/${id}/${module.stylesheet}`;
    await new Promise((done) => document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })));
    return module;
  };
  const timeout = sleep(LOAD_TIMEOUT_MS).then(() => null);
  return Promise.race([load(), timeout]).catch((error) => {
    console.error(`/games/${id}/${file}:`, error);
    return null;
  });
}
