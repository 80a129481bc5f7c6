import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { formatMoney } from "../../shared/money.js";
import { stats } from "../../shared/widgets.js";
import { showSteps } from "../../shell/help.js";

export function showHowToPlay() {
  showSteps("How to play", [
    ["Choose your risk", "More bombs pay more for each star, and are harder to avoid."],
    ["Set your bet and press Play", "The bombs are hidden among the 25 cells."],
    ["Open cells", "Each star raises your multiplier. A bomb ends the round and loses the bet."],
    ["Cash out, or carry on", "After the first star you can take your winnings whenever you like."],
  ]);
}

/**
 * @param {import("./types.js").Config} config
 * @param {import("../../shared/money.js").Currency} currency
 */
export function showRules(config, currency) {
  const limits = stats([
    ["Minimum bet", formatMoney(config.minBetAmount, currency)],
    ["Maximum bet", formatMoney(config.maxBetAmount, currency)],
    ["Maximum win", formatMoney(config.maxWinAmount, currency)],
  ]);
  const rules = [
    "A round pays your bet times the multiplier, rounded down to the currency's smallest unit.",
    "Multipliers are the true odds less 5%, rounded down, so a bet returns at most 95% over time. A very small bet returns far less, and so does a step that the maximum win cuts.",
    "Each step under the board shows what it pays for your bet, and what cashing out there returns over time.",
    "Finding the last star, or reaching the maximum win, cashes out for you.",
    "If you lose your connection, the round waits. One left for long is cashed out where it stands, or refunded if you opened nothing.",
    "A malfunction voids all pays and plays.",
  ];
  openDialog({
    title: "Game rules",
    shape: "wide",
    content: [
      limits,
      h(
        "ul",
        { class: "stack tight rules" },
        rules.map((rule) => h("li", {}, rule)),
      ),
    ],
  });
}
