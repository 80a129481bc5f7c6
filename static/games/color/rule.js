// The rule in force and what it returns, said plainly.

import { h } from "../../shared/dom.js";
import { formatMoney, formatShort, multiply, toMinor } from "../../shared/money.js";
import { formatReturn, returnOf } from "../../shared/returns.js";
import { t } from "../../shared/text.js";
import { notice } from "../../shared/widgets.js";
import { showSteps } from "../../shell/help.js";

/** @import { Period } from "./types.js" */

/** @param {Pick<Period, "winMultiplier">} terms */
export const multiplierText = ({ winMultiplier }) => `x${formatShort(winMultiplier, 8)}`;

/** @param {Pick<Period, "winMultiplier">} terms what they return to a stake so large that rounding takes nothing */
export const bestReturn = ({ winMultiplier }) => formatReturn(returnOf(10n ** 8n, toMinor(winMultiplier, 8), 1n, 3n));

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
  const multiplier = multiplierText(period);
  const cap = `${formatShort(maxWinAmount, decimals)}\u00a0${code}`;
  const hasCap = toMinor(maxWinAmount, decimals) > 0n;
  const pays = hasCap ? t("color.rule.paysUpTo", { multiplier, cap }) : t("color.rule.pays", { multiplier });
  if (period.drawMode === "random") {
    const returns = stake
      ? t("color.rule.returns", {
          amount: formatMoney(stake, { code, decimals }),
          percent: formatReturn(returnOf(stake, multiply(stake, winMultiplier), 1n, 3n)),
        })
      : t("color.rule.returnsAtMost", { percent: bestReturn(period) });
    return notice("info", h("strong", {}, t("color.rule.random")), ` ${t("color.rule.chance")} ${pays} ${returns}`);
  }
  // One bet can do better than a third of the multiplier here, but all the bets together cannot.
  const returns = t("color.rule.tableReturns", { percent: bestReturn(period) });
  return notice("warn", h("strong", {}, t("color.rule.lowest")), ` ${pays} ${returns}`);
}

export function showHowToPlay() {
  showSteps(t("color.help.title"), [
    [t("color.help.table"), t("color.help.tableText")],
    [t("color.help.press"), t("color.help.pressText")],
    [t("color.help.wait"), t("color.help.waitText")],
    [t("color.help.collect"), t("color.help.collectText")],
    [t("color.help.check"), t("color.help.checkText")],
  ]);
}
