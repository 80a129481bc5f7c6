// The cells of a table of grants.

import { h } from "../../shared/dom.js";
import { badge, hint } from "../../shared/widgets.js";
import { money } from "../kit/format.js";
import { changeButton, REASON } from "../kit/forms.js";
import { BONUS_STATES } from "../kit/log-words.js";
import { admin, may } from "../kit/session.js";

/** @import { Bonus } from "../kit/types.js" */

/** @param {Bonus} bonus */
const isLive = ({ status }) => status === "CREATED" || status === "ACTIVE";

/** @param {string | null | undefined} campaign */
export const campaignLink = (campaign) =>
  campaign ? h("a", { href: `#/free-bets?${new URLSearchParams({ campaign })}` }, campaign) : null;

/** @param {Bonus} bonus */
export function usage(bonus) {
  const { count, bonusAvailable: unplayed, status } = bonus;
  if (status === "COMPLETED" && bonus.winSum === bonus.maxWinAmount) return `${count}, won up to the cap`;
  if (unplayed === 0) return `${count} of ${count} played`;
  return `${unplayed} of ${count} ${isLive(bonus) ? "left" : BONUS_STATES[status]}`;
}

/** @param {Bonus} bonus */
export const stake = ({ betAmount, maxWinAmount, currency }) => [
  money(betAmount, currency),
  maxWinAmount && hint(`Cap ${money(maxWinAmount, currency)}`),
];

/** @param {Bonus} bonus */
export function state(bonus) {
  const takeBack = changeButton("Take back", {
    title: "Take back free bets",
    text: `The ${bonus.bonusAvailable} that are left are taken back. Wins so far stay.`,
    fields: [REASON],
    action: "Take back",
    danger: true,
    submit: (body) => admin(`bonuses/${encodeURIComponent(bonus.bonusId)}/cancel`, { body }),
  });
  return h(
    "div",
    { class: "row wrap end" },
    badge(BONUS_STATES[bonus.status], isLive(bonus) ? "good" : ""),
    isLive(bonus) && may("pay") && takeBack,
  );
}
