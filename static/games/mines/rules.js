import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { formatMoney } from "../../shared/money.js";
import { t } from "../../shared/text.js";
import { stats } from "../../shared/widgets.js";
import { showSteps } from "../../shell/help.js";

export function showHowToPlay() {
  showSteps(t("mines.help.title"), [
    [t("mines.help.risk"), t("mines.help.riskText")],
    [t("mines.help.bet"), t("mines.help.betText")],
    [t("mines.help.open"), t("mines.help.openText")],
    [t("mines.help.cashOut"), t("mines.help.cashOutText")],
  ]);
}

/**
 * @param {import("./types.js").Config} config
 * @param {import("../../shared/money.js").Currency} currency
 */
export function showRules(config, currency) {
  const limits = stats([
    [t("mines.rules.minBet"), formatMoney(config.minBetAmount, currency)],
    [t("mines.rules.maxBet"), formatMoney(config.maxBetAmount, currency)],
    [t("mines.rules.maxWin"), formatMoney(config.maxWinAmount, currency)],
  ]);
  const rules = [
    t("mines.rules.pays"),
    t("mines.rules.odds"),
    t("mines.rules.steps"),
    t("mines.rules.lastStar"),
    t("mines.rules.away"),
    t("help.malfunction"),
  ];
  openDialog({
    title: t("mines.rules.title"),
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
