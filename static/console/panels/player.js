// One player.

import { h } from "../../shared/dom.js";
import { messageOf, toast } from "../../shared/toast.js";
import { button, notice } from "../../shared/widgets.js";
import { formDialog, REASON } from "../kit/forms.js";
import { badge, card, facts, playerPath } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";
import { accessButtons } from "../player/access.js";
import { balances } from "../player/balances.js";
import { freeBets } from "../player/free-bets.js";
import { limits } from "../player/limits.js";
import { openRounds } from "../player/open-rounds.js";
import { requireSameRestrictions, restrictions } from "../player/restrictions.js";
import { transactions } from "../player/transactions.js";
import { changeList } from "./log.js";

/** @import { PlayerFile, PlayerSection } from "../kit/types.js" */

/** @type {PlayerSection} */
const changes = async ({ player, viewState }) =>
  may("review") &&
  card("Changes by staff and the operator", null, await changeList(viewState, { subject: `player:${player.playerId}` }));

/** In the order of the page. */
const SECTIONS = [balances, openRounds, limits, transactions, freeBets, changes];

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
function statusBadge({ blocked, restrictions }) {
  if (blocked) return badge("blocked", "bad");
  if (restrictions.some(({ until }) => until)) return badge("may not stake", "bad");
  return restrictions.length > 0 ? badge("limited", "warn") : badge("unrestricted", "good");
}

/** @type {import("../kit/types.js").Panel} */
export const player = {
  route: "player",
  title: "Player",
  tab: "search",
  permission: "view",
  async render(visit) {
    const { parts, reload } = visit;
    /** @type {PlayerFile} */
    const player = await admin(playerPath(parts[0]));
    const sections = await Promise.allSettled(SECTIONS.map(async (section) => section({ ...visit, player })));
    const [first, ...rest] = sections.map((section) =>
      section.status === "fulfilled" ? section.value : notice("bad", messageOf(section.reason)),
    );
    const about = facts([
      ["Player id", h("code", {}, player.playerId)],
      ["User number", player.id],
      ["Account", KINDS[player.kind]],
      ["Standing", statusBadge(player)],
    ]);
    const actions = may("assist") && [blockButton(player, reload), ...accessButtons(player, reload)];
    return [
      restrictions(player),
      h("div", { class: "columns" }, card(player.nickname, actions, about), first),
      ...rest,
    ];
  },
};
