// What a game adds to the lobby with its lobby.js.

import { byId, h } from "../shared/dom.js";
import { loadGameModule, nameOf } from "../shared/games.js";
import { t } from "../shared/text.js";
import { notice } from "../shared/widgets.js";

/** @import { Shell } from "../shell/shell.js" */

/**
 * @typedef {Record<string, string>} Query for the address of the game's page
 *
 * @typedef {object} GameLobby the default export
 * @property {{label: string, hint: string, query: Query}} [shortcut] a second button on its card
 * @property {(shell: Shell) => Promise<{text: string, query: Query}[]>} [waiting] what the player should go back to
 */

/**
 * @param {Shell} shell
 * @param {import("../shared/games.js").Game} game
 * @param {HTMLElement} actions the buttons of its card
 * @param {(query: Query) => string} addressOf
 */
export async function addGameParts(shell, game, actions, addressOf) {
  /** @type {GameLobby} */
  const { shortcut, waiting } = (await loadGameModule(game, "lobby.js")) ?? {};
  if (shortcut) {
    const name = `${shortcut.label} ${nameOf(game)} ${shortcut.hint}`;
    const attributes = { class: "button shortcut", href: addressOf(shortcut.query), "aria-label": name, title: name };
    actions.append(h("a", attributes, shortcut.label));
  }
  // The game's own page shows these too, so a failure here can pass unsaid.
  for (const { text, query } of (shell.session && (await waiting?.(shell).catch(() => []))) ?? []) {
    const link = h("a", { class: "button primary compact", href: addressOf(query) }, t("lobby.returnToIt"));
    byId("waiting").append(notice("info", h("div", { class: "row spread wrap" }, `${nameOf(game)}: ${text}`, link)));
  }
}
