// The rule in force and what it returns, said plainly.

import { h } from "../../shared/dom.js";
import { formatShort, toMinor } from "../../shared/money.js";
import { notice } from "../../shared/widgets.js";
import { showSteps } from "../../shell/help.js";

/** @param {import("./types.js").Period} period */
export const multiplierText = (period) => `x${formatShort(period.winMultiplier, 8)}`;

/** @param {import("./types.js").Period} period */
export function ruleNotice(period) {
  // A third of the multiplier, in tenths of a percent, rounded down.
  const percent = `${formatShort(toMinor(period.winMultiplier, 3) / 3n, 1)}%`;
  const pays = `A winning bet pays ${multiplierText(period)}.`;
  if (period.drawMode === "random") {
    return notice(
      "info",
      h("strong", {}, "A fair draw picks one of the three colors. "),
      `Each has a 1 in 3 chance, whatever is bet. ${pays} Over time the game returns ${percent} of bets.`,
    );
  }
  return notice(
    "warn",
    h("strong", {}, "The color with the lowest total bet wins. "),
    `${pays} The game returns at most ${percent} of bets, and far less at a quiet table: if nobody backs one of the colors, every bet loses. A draw settles ties.`,
  );
}

export function showHowToPlay() {
  showSteps("How to play", [
    ["Set your bet", "It leaves your balance as soon as you place it."],
    ["Press a color", "You may bet more than once in a period, until the clock runs out."],
    [
      "Wait for the result",
      "The rule that picks the winning color is under the bet buttons. Nobody sees the totals until the end.",
    ],
    ["Collect", "Winnings are paid to your balance, even if you have left the page."],
  ]);
}
