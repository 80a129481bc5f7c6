// The rule in force and what it returns, said plainly.

import { h } from "../../shared/dom.js";
import { formatMoney, formatShort, multiply, toMinor } from "../../shared/money.js";
import { formatReturn, returnOf } from "../../shared/returns.js";
import { notice } from "../../shared/widgets.js";
import { showSteps } from "../../shell/help.js";

/** @import { Period } from "./types.js" */

/** @param {Pick<Period, "winMultiplier">} terms */
export const multiplierText = ({ winMultiplier }) => `x${formatShort(winMultiplier, 8)}`;

/**
 * The highest bet that can be placed: one whose win would pass the cap is refused.
 * @param {Period} period
 */
export function highestBet({ minBetAmount, maxBetAmount, maxWinAmount, winMultiplier, decimals }) {
  const [min, max, cap] = [minBetAmount, maxBetAmount, maxWinAmount].map((limit) => toMinor(limit, decimals));
  const underCap = ((cap + 1n) * 10n ** 8n - 1n) / toMinor(winMultiplier, 8);
  return underCap >= min && underCap < max ? underCap : max;
}

/**
 * @param {Period} period
 * @param {bigint | null} stake the one in the field
 */
export function ruleNotice(period, stake) {
  const { winMultiplier, maxWinAmount, currency: code, decimals } = period;
  // Without a stake, one so large that rounding takes nothing.
  const basis = stake || 10n ** 8n;
  const percent = formatReturn(returnOf(basis, multiply(basis, winMultiplier), 1n, 3n));
  const subject = stake ? `a bet of ${formatMoney(stake, { code, decimals })}` : "a bet";
  const cap = toMinor(maxWinAmount, decimals) > 0n ? `, up to ${formatShort(maxWinAmount, decimals)}\u00a0${code} a period` : "";
  const pays = `A win pays ${multiplierText(period)}, rounded down${cap}.`;
  if (period.drawMode === "random") {
    return notice(
      "info",
      h("strong", {}, "A fair draw picks one of the three colors. "),
      `Each has a 1 in 3 chance, whatever is bet. ${pays} Over time ${subject} returns ${stake ? "" : "at most "}${percent}.`,
    );
  }
  // One bet can do better than a third of the multiplier here, but all the bets together cannot.
  const ceiling = formatReturn(returnOf(10n ** 8n, toMinor(winMultiplier, 8), 1n, 3n));
  return notice(
    "warn",
    h("strong", {}, "The color with the lowest total bet wins. "),
    `${pays} The table returns at most ${ceiling} of bets, and far less when it is quiet: if nobody backs one of the colors, every bet loses. A draw settles ties.`,
  );
}

export function showHowToPlay() {
  showSteps("How to play", [
    ["Choose a table and your bet", "The bet leaves your balance as soon as you place it."],
    ["Press a color", "You may bet more than once in a period, until the clock runs out."],
    [
      "Wait for the result",
      "The rule that picks the winning color is under the bet buttons. Nobody sees the totals until the end.",
    ],
    ["Collect", "Winnings are paid to your balance, even if you have left the page."],
    ["Check", "A green shield means that your browser has checked the result. Press a period to see all its bets."],
  ]);
}
