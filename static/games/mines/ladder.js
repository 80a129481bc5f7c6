// What each step pays and returns for the stake, cut where the maximum win ends the round.

import { byId, fill, h, needsDrawing } from "../../shared/dom.js";
import { formatAmount, formatMoney, multiply } from "../../shared/money.js";
import { formatReturn, returnOf } from "../../shared/returns.js";
import { t } from "../../shared/text.js";
import { stats } from "../../shared/widgets.js";
import { CELLS, formatMultiplier } from "./types.js";

/** @import { Currency, Decimal } from "../../shared/money.js" */

/**
 * @typedef {object} Rung
 * @property {Decimal} coeff
 * @property {bigint} win
 * @property {boolean} capped
 * @property {bigint | null} returns over time, to a player who always cashes out here; null without a stake
 */

/**
 * @param {Decimal[]} multipliers
 * @param {number} minesCount
 * @param {bigint} stake
 * @param {bigint} maxWin
 * @returns {Rung[]}
 */
export function rungsFor(multipliers, minesCount, stake, maxWin) {
  const rungs = [];
  let [ways, outOf] = [1n, 1n];
  for (const [opened, coeff] of multipliers.entries()) {
    ways *= BigInt(CELLS - minesCount - opened);
    outOf *= BigInt(CELLS - opened);
    const full = multiply(stake, coeff);
    const capped = full >= maxWin;
    const win = capped ? maxWin : full;
    rungs.push({ coeff, win, capped, returns: stake > 0n ? returnOf(stake, win, ways, outOf) : null });
    if (capped) break;
  }
  return rungs;
}

/** In tenths of a percent. */
const POOR_RETURN = 900n;

let scrolledFor = "";

/**
 * @param {Rung[]} rungs
 * @param {number} hits
 * @param {Currency} currency
 */
export function renderLadder(rungs, hits, { decimals }) {
  const ladder = byId("ladder");
  if (!needsDrawing(ladder, `${rungs.map(({ coeff, win, returns }) => [coeff, win, returns])} ${hits}`)) return;
  const items = rungs.map(({ coeff, win, capped, returns }, index) =>
    h(
      "li",
      {
        class: `rung ${index < hits ? "reached" : ""} ${capped ? "capped" : ""}`,
        "aria-current": index + 1 === hits && "step",
      },
      h("span", {}, t("mines.ladder.step", { count: index + 1, prize: capped ? t("mines.ladder.max") : formatMultiplier(coeff) })),
      h("strong", {}, returns === null ? "–" : formatAmount(win, decimals)),
      h(
        "span",
        { class: returns !== null && returns < POOR_RETURN && "poor" },
        t("mines.ladder.returns", { percent: returns === null ? "–" : formatReturn(returns) }),
      ),
    ),
  );
  fill(ladder, items);
  // Trying another stake keeps the player's place.
  if (scrolledFor === `${rungs[0].coeff} ${hits}`) return;
  scrolledFor = `${rungs[0].coeff} ${hits}`;
  const current = items[hits - 1];
  ladder.scrollTo({
    left: current ? current.offsetLeft - (ladder.clientWidth - current.offsetWidth) / 2 : 0,
    top: current ? current.offsetTop - (ladder.clientHeight - current.offsetHeight) / 2 : 0,
  });
}

/**
 * What the next star and the top of the ladder would pay, and how far the steps' returns range.
 * @param {Rung[]} rungs
 * @param {number} hits
 * @param {Currency} currency
 */
export function renderProspects(rungs, hits, currency) {
  const top = rungs[rungs.length - 1];
  const count = rungs.length;
  const topLabel = top.capped ? t("mines.prospects.maxWin", { count }) : t("mines.prospects.topPrize", { count });
  const returns = rungs.flatMap((rung) => rung.returns ?? []).sort((a, b) => Number(a - b));
  const [from = "–", to] = [...new Set([...returns.slice(0, 1), ...returns.slice(-1)])].map(formatReturn);
  fill(
    byId("prospects"),
    stats([
      [hits === 0 ? t("mines.prospects.first") : t("mines.prospects.next"), formatMoney((rungs[hits] ?? top).win, currency)],
      [topLabel, formatMoney(top.win, currency)],
      [t("mines.prospects.returns"), to ? t("mines.prospects.range", { from, to }) : from],
    ]),
  );
}
