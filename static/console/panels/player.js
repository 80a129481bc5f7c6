// One player.

import { h } from "../../shared/dom.js";
import { messageOf } from "../../shared/toast.js";
import { badge, notice } from "../../shared/widgets.js";
import { currencyChoice } from "../kit/currency.js";
import { countryName, moment } from "../kit/format.js";
import { changeButton, REASON } from "../kit/forms.js";
import { card, facts, playerPath } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";
import { accessButtons } from "../player/access.js";
import { balances } from "../player/balances.js";
import { freeBets } from "../player/free-bets.js";
import { limits } from "../player/limits.js";
import { openRounds } from "../player/open-rounds.js";
import { personalData } from "../player/personal-data.js";
import { requireSameRestrictions, restrictions } from "../player/restrictions.js";
import { transactions } from "../player/transactions.js";
import { changeList } from "./log.js";

/** @import { PlayerFile, PlayerSection } from "../kit/types.js" */

/** @type {PlayerSection} */
const changes = async ({ player, viewState }) =>
  may("review") &&
  card("Changes by staff and the operator", null, await changeList(viewState, { subject: `player:${player.playerId}` }));

/** In the order of the page. */
const SECTIONS = [balances, openRounds, limits, transactions, freeBets, personalData, changes];

/** @type {Record<string, string>} */
const KINDS = { guest: "Guest", registered: "Registered here", operator: "Launched by the operator" };

/** @param {PlayerFile} player */
function blockButton(player) {
  const { playerId, nickname, blocked } = player;
  const action = blocked ? "Unblock" : "Block";
  return changeButton(action, {
    title: `${action} ${nickname}`,
    text: blocked
      ? "They can stake again at once."
      : "New stakes stop at once. Open rounds finish, and withdrawals still work.",
    fields: [REASON],
    action,
    danger: !blocked,
    done: `${action}ed ${nickname}`,
    submit: async ({ reason }) => {
      await requireSameRestrictions(player, ({ kind }) => kind === "blocked");
      await admin(`${playerPath(playerId)}/blocked`, { method: "PUT", body: { blocked: !blocked, reason } });
    },
  });
}

/**
 * @param {PlayerFile} player
 * @param {string[]} denied countries
 */
function statusBadge({ blocked, restrictions, countries }, denied) {
  if (blocked) return badge("blocked", "bad");
  if (denied.some((code) => code === countries.launch || code === countries.seen)) return badge("country kept out", "bad");
  if (restrictions.some(({ until }) => until)) return badge("may not stake", "bad");
  return restrictions.length > 0 ? badge("limited", "warn") : badge("unrestricted", "good");
}

/** @param {PlayerFile} player */
function countriesOf({ countries: { launch, seen } }) {
  const known = [launch && `${countryName(launch)}, by the launch`, seen && `${countryName(seen)}, by their address`];
  return known.filter(Boolean).join("; ") || "Not known";
}

/** @type {import("../kit/types.js").Panel} */
export const player = {
  route: "player",
  title: "Player",
  tab: "search",
  permission: "view",
  async render(visit) {
    /** @type {[PlayerFile, {denied: string[]}]} */
    const [player, { denied }] = await Promise.all([admin(playerPath(visit.parts[0])), admin("countries")]);
    const currency = await currencyChoice(player);
    const sections = await Promise.allSettled(SECTIONS.map(async (section) => section({ ...visit, player, currency })));
    const [first, ...rest] = sections.map((section) =>
      section.status === "fulfilled" ? section.value : notice("bad", messageOf(section.reason)),
    );
    const about = facts([
      ["Player id", h("code", {}, player.playerId)],
      ["User number", player.id],
      ["Account", KINDS[player.kind]],
      ["Country", countriesOf(player)],
      ["Standing", statusBadge(player, denied)],
    ]);
    const actions = may("assist") && [blockButton(player), ...accessButtons(player)];
    return [
      player.erasedAt && notice("info", `This player's personal data was erased on ${moment(player.erasedAt)}.`),
      restrictions(player),
      h("div", { class: "columns" }, card(player.nickname, actions, about), first),
      ...rest,
    ];
  },
};
