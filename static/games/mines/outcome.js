// What is shown, played and read out when a round moves on.

import { byId, fill, h } from "../../shared/dom.js";
import { formatMoney, toMinor } from "../../shared/money.js";
import { playEffect } from "./audio.js";
import { formatMultiplier } from "./types.js";

/** @import { Currency } from "../../shared/money.js" */
/** @import { Round } from "./types.js" */

const TITLES = { lose: "Oops…", win: "You won", even: "Cashed out", pending: "Payment pending" };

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
  fill(
    element,
    h("span", { class: "outcome-title" }, TITLES[tone]),
    h("strong", {}, tone === "lose" ? "x0" : formatMultiplier(round.coeff)),
    h("span", { class: "outcome-amount" }, tone === "even" || isPending ? "" : "+ ", formatMoney(round.winAmount, currency)),
  );
}

/**
 * @param {Round} round
 * @param {Currency} currency
 */
export function announce(round, currency) {
  const hits = round.openedCells.length;
  const worth = `${formatMoney(round.winAmount, currency)} at ${formatMultiplier(round.coeff)}`;
  const say = (/** @type {string} */ text) => fill(byId("narration"), text);
  if (round.status === "lose") {
    playEffect("bomb");
    say("A bomb. The round is lost.");
  } else if (round.status === "win") {
    playEffect(isProfit(round, currency) ? "win" : "collect");
    say(`Cashed out ${worth}.`);
  } else if (hits > 0) {
    playEffect("star", hits);
    say(`A star. You can cash out ${worth}.`);
  } else {
    playEffect("start");
    say("The round has started. Choose a cell.");
  }
}
