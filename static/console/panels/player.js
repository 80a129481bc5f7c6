// One player. Its sections are listed in sections.js.

import { h } from "../../shared/dom.js";
import { messageOf, toast } from "../../shared/toast.js";
import { button, notice } from "../../shared/widgets.js";
import { formDialog, REASON } from "../forms.js";
import { badge, card, facts, playerPath } from "../parts.js";
import { accessButtons } from "../player/access.js";
import { requireSameRestrictions, restrictions } from "../player/restrictions.js";
import { PLAYER_SECTIONS } from "../sections.js";
import { admin, may } from "../session.js";

/** @import { PlayerFile } from "../types.js" */

/** @type {Record<string, string>} */
const KINDS = { guest: "Guest", registered: "Registered here", operator: "Launched by the operator" };

/**
 * @param {PlayerFile} player
 * @param {() => void} reload
 */
function blockButton(player, reload) {
  const { playerId, nickname, blocked } = player;
  const action = blocked ? "Unblock" : "Block";
  const onclick = () =>
    formDialog({
      title: `${action} ${nickname}`,
      text: blocked
        ? "They can stake again at once."
        : "New stakes stop at once. Open rounds finish, and withdrawals still work.",
      fields: [REASON],
      action,
      danger: !blocked,
      submit: async ({ reason }) => {
        await requireSameRestrictions(player, ({ kind }) => kind === "blocked", reload);
        await admin(`${playerPath(playerId)}/blocked`, { method: "PUT", body: { blocked: !blocked, reason } });
        toast(`${action}ed ${nickname}`, "good");
        reload();
      },
    });
  return button({ class: "compact", onclick }, action);
}

/** @param {PlayerFile} player */
function standing({ blocked, restrictions }) {
  if (blocked) return badge("blocked", "bad");
  if (restrictions.some(({ until }) => until)) return badge("may not stake", "bad");
  return restrictions.length > 0 ? badge("limited", "warn") : badge("unrestricted", "good");
}

/** @type {import("../panels.js").Panel} */
export const player = {
  route: "player",
  title: "Player",
  tab: "search",
  permission: "view",
  async render(visit) {
    const { parts, reload } = visit;
    /** @type {PlayerFile} */
    const player = await admin(playerPath(parts[0]));
    const sections = await Promise.allSettled(PLAYER_SECTIONS.map(async (section) => section({ ...visit, player })));
    const [first, ...rest] = sections.map((section) =>
      section.status === "fulfilled" ? section.value : notice("bad", messageOf(section.reason)),
    );
    const about = facts([
      ["Player id", h("code", {}, player.playerId)],
      ["User number", player.id],
      ["Account", KINDS[player.kind]],
      ["Standing", standing(player)],
    ]);
    const actions = may("assist") && [blockButton(player, reload), ...accessButtons(player, reload)];
    return [
      restrictions(player),
      h("div", { class: "columns" }, card(player.nickname, actions, about), first),
      ...rest,
    ];
  },
};
