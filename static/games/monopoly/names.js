// What players and places are called on the page.

import { formatList, hasText, t } from "../../shared/text.js";

/** @typedef {{name: string, bot?: boolean}} Named as on the wire */

/**
 * A person's own name, or the catalogue's for one that the server made up.
 * @param {Named} player
 */
export function shownName({ name, bot }) {
  const botKey = `monopoly.botName.${name.toLowerCase()}`;
  if (bot && hasText(botKey)) return t(botKey);
  const number = /^Player (\d+)$/.exec(name)?.[1];
  return number ? t("monopoly.player.numbered", { number }) : name;
}

/**
 * Each name is isolated, so that one in another script cannot reorder the rest.
 * @param {Named[]} players
 */
export const listNames = (players) =>
  formatList(
    players.map((player) =>
      player.bot ? t("monopoly.player.botNamed", { name: shownName(player) }) : `\u2068${shownName(player)}\u2069`,
    ),
  );

/** @param {number} place 1 to 4 */
export const placeName = (place) => t(`monopoly.place.${place}`);
