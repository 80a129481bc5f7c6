// What stops or limits a player's stakes, and why. It heads their page.

import { h } from "../../shared/dom.js";
import { formatUntil } from "../../shared/time.js";
import { notice } from "../../shared/widgets.js";
import { requireUnchanged } from "../kit/edits.js";
import { LIMIT_NAMES, moment, money } from "../kit/format.js";
import { playerPath } from "../kit/parts.js";
import { admin } from "../kit/session.js";

/** @import { PlayerFile, Restriction } from "../kit/types.js" */

/** @param {Restriction} restriction */
function headline({ kind, until, amount, currency }) {
  if (amount && currency) return `${LIMIT_NAMES[kind]} of ${money(amount, currency)}.`;
  return until ? `${LIMIT_NAMES[kind]} ${formatUntil(until)}.` : "Blocked.";
}

/** @param {PlayerFile} player */
export function restrictions({ restrictions }) {
  const notices = restrictions.map((restriction) => {
    const { amount, setBy, who, at, reason } = restriction;
    return notice(
      amount ? "warn" : "bad",
      h("strong", {}, headline(restriction)),
      ` Set by ${who ?? `the ${setBy}`}${at ? `, ${moment(at)}` : ""}. `,
      reason === null ? "No reason was given." : `Reason: ${reason}`,
    );
  });
  return notices.length > 0 && h("section", { class: "stack tight", "aria-label": "Restrictions" }, notices);
}

/**
 * Throws if the restrictions that `concerns` picks are no longer those on the screen.
 * @param {PlayerFile} player
 * @param {(restriction: Restriction) => boolean} concerns
 */
export async function requireSameRestrictions(player, concerns) {
  /** @type {PlayerFile} */
  const current = await admin(playerPath(player.playerId));
  requireUnchanged(player.restrictions.filter(concerns), current.restrictions.filter(concerns));
}
