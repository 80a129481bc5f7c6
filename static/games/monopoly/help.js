import { t } from "../../shared/text.js";
import { showSteps } from "../../shell/help.js";
import { squareName } from "./squares.js";
import { CORNER_CASH, formatCash } from "./table.js";

const STARTING_CASH = 500;
const PASSING_CASH = 70;

/** @param {{turnSeconds: number, graceSeconds: number, maxTurns: number}} terms */
export function showHowToPlay({ turnSeconds, graceSeconds, maxTurns }) {
  const moving = t("monopoly.help.move.text", {
    cash: formatCash(STARTING_CASH),
    square: squareName("GO"),
    passing: formatCash(PASSING_CASH),
    corner: formatCash(CORNER_CASH),
  });
  const pace = [t("monopoly.help.pace.turn", { count: turnSeconds }), t("monopoly.help.pace.grace", { count: graceSeconds })];
  showSteps(t("monopoly.help.title"), [
    [t("monopoly.help.move.title"), moving],
    [t("monopoly.help.buy.title"), t("monopoly.help.buy.text")],
    [t("monopoly.help.sell.title"), t("monopoly.help.sell.text")],
    [t("monopoly.help.pace.title"), pace.join(" ")],
    [t("monopoly.help.win.title"), t("monopoly.help.win.text", { count: maxTurns })],
  ]);
}
