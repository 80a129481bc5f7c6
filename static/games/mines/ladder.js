// The row of multipliers, cut where the maximum win ends the round.

import { byId, fill, h } from "../../shared/dom.js";
import { formatMoney, multiply } from "../../shared/money.js";
import { stats } from "../../shared/widgets.js";
import { formatMultiplier } from "./types.js";

/** @import { Decimal } from "../../shared/money.js" */
/** @typedef {{coeff: Decimal, win: bigint, capped: boolean}} Rung */

/**
 * @param {Decimal[]} multipliers
 * @param {bigint} stake
 * @param {bigint} maxWin
 * @returns {Rung[]}
 */
export function rungsFor(multipliers, stake, maxWin) {
  const rungs = [];
  for (const coeff of multipliers) {
    const win = multiply(stake, coeff);
    const capped = win >= maxWin;
    rungs.push({ coeff, win: capped ? maxWin : win, capped });
    if (capped) break;
  }
  return rungs;
}

let drawn = "";

/**
 * @param {Rung[]} rungs
 * @param {number} hits
 */
export function renderLadder(rungs, hits) {
  // Redrawing an unchanged ladder would undo the player's scrolling.
  const key = `${rungs[0].coeff} ${rungs.length} ${rungs.at(-1)?.capped} ${hits}`;
  if (key === drawn) return;
  drawn = key;
  const items = rungs.map(({ coeff, capped }, index) =>
    h(
      "li",
      {
        class: `rung ${index < hits ? "reached" : ""} ${capped ? "capped" : ""}`,
        "aria-current": index + 1 === hits && "step",
      },
      h("span", {}, `${index + 1} ${index === 0 ? "hit" : "hits"}`, capped && " · max win"),
      h("strong", {}, formatMultiplier(coeff)),
    ),
  );
  const ladder = byId("ladder");
  fill(ladder, items);
  const current = items[hits - 1];
  ladder.scrollTo({
    left: current ? current.offsetLeft - (ladder.clientWidth - current.offsetWidth) / 2 : 0,
    top: current ? current.offsetTop - (ladder.clientHeight - current.offsetHeight) / 2 : 0,
  });
}

/**
 * What the next star and the top of the ladder would pay.
 * @param {Rung[]} rungs
 * @param {number} hits
 * @param {import("../../shared/money.js").Currency} currency
 */
export function renderProspects(rungs, hits, currency) {
  const top = rungs[rungs.length - 1];
  const topLabel = `${top.capped ? "Max win" : "Top prize"}, at ${rungs.length} ${rungs.length === 1 ? "hit" : "hits"}`;
  fill(
    byId("prospects"),
    stats([
      [hits === 0 ? "First star pays" : "Next star pays", formatMoney((rungs[hits] ?? top).win, currency)],
      [topLabel, formatMoney(top.win, currency)],
    ]),
  );
}
