// What is shown, played and read out when a round moves on.

import { byId, fill, h } from "../../shared/dom.js";
import { formatMoney, toMinor } from "../../shared/money.js";
import { t } from "../../shared/text.js";
import { playEffect } from "./audio.js";
import { formatMultiplier } from "./types.js";

/** @import { Currency } from "../../shared/money.js" */
/** @import { Round } from "./types.js" */

/**
 * Getting back no more than the stake is not a win to celebrate.
 * @param {Round} round
 * @param {Currency} currency
 */
function isProfit({ bet, winAmount }, { decimals }) {
  return toMinor(winAmount, decimals) > (bet.bonusId ? 0n : toMinor(bet.amount, decimals));
}

/**
 * @param {Round | null} round a finished round, or null to uncover the board
 * @param {Currency} currency
 * @param {boolean} isPending the operator's wallet has not accepted its win yet
 */
export function renderOutcome(round, currency, isPending) {
  const element = byId("outcome");
  const wasHidden = element.hidden;
  element.hidden = !round;
  if (!round) return;
  const tone = round.status === "lose" ? "lose" : isPending ? "pending" : isProfit(round, currency) ? "win" : "even";
  if (!wasHidden && element.dataset.tone === tone) return;
  element.dataset.tone = tone;
  element.classList.remove("aside");
  // It covers the middle of the board, which the player may want to see.
  element.onclick = () => element.classList.add("aside");
  const sign = tone === "even" || isPending ? "" : "+ ";
  fill(
    element,
    h("span", { class: "outcome-title" }, t(`mines.outcome.${tone}`)),
    h("strong", { dir: "ltr" }, tone === "lose" ? "x0" : formatMultiplier(round.coeff)),
    h("span", { class: "outcome-amount", dir: "ltr" }, sign, formatMoney(round.winAmount, currency)),
  );
}

/**
 * @param {Round} round
 * @param {Currency} currency
 */
export function announce(round, currency) {
  const hits = round.openedCells.length;
  const worth = { amount: formatMoney(round.winAmount, currency), multiplier: formatMultiplier(round.coeff) };
  const say = (/** @type {string} */ text) => fill(byId("narration"), text);
  if (round.status === "lose") {
    playEffect("bomb");
    say(t("mines.say.bomb"));
  } else if (round.status === "win") {
    playEffect(isProfit(round, currency) ? "win" : "collect");
    say(t("mines.say.cashedOut", worth));
  } else if (hits > 0) {
    playEffect("star", hits);
    say(t("mines.say.star", worth));
  } else {
    playEffect("start");
    say(t("mines.say.started"));
  }
}
