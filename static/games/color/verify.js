import { h } from "../../shared/dom.js";
import { toMinor } from "../../shared/money.js";
import { draws } from "../../verify/draws.js";
import { CLIENT_SEED } from "../../verify/verifier.js";
import { COLOR_NAMES, COLORS, colorLabel } from "./types.js";

const TOTAL_DECIMALS = 18;

/** @type {import("../../verify/verifier.js").Verifier} */
export default {
  stylesheet: "chips.css",
  method:
    "The client seed is the table, the period and the first three bets' seeds, joined with |; at the classic table it is the period alone. One draw picks among the colors that can win. The totals count only under the lowest-total rule.",
  inputs: [
    { ...CLIENT_SEED, alias: "periodId" },
    { name: "drawMode", label: "Rule", options: { lowest_total: "Lowest total", random: "Fair draw" } },
    ...COLORS.map((color) => ({
      name: color,
      label: `${COLOR_NAMES[color]} total`,
      narrow: true,
      initial: "0",
      problem: (/** @type {string} */ text) =>
        /^\d+(\.\d+)?(e[+-]?\d{1,2})?$/i.test(text) ? "" : "Enter an amount such as 1250.50.",
    })),
  ],
  compute(values) {
    const totals = COLORS.map((color) => toMinor(values[color], TOTAL_DECIMALS));
    const candidates = COLORS.filter(
      (_, index) => values.drawMode === "random" || totals.every((total) => totals[index] <= total),
    );
    const winner = candidates[draws(values.serverSeed, values.clientSeed, 0)(candidates.length)];
    const why =
      candidates.length === 1
        ? "It alone had the lowest total."
        : `Drawn from: ${candidates.map((color) => COLOR_NAMES[color]).join(", ")}.`;
    return {
      matches: (reported) => reported === winner,
      view: [h("p", { class: "headline" }, colorLabel(winner)), h("p", { class: "muted" }, why)],
    };
  },
};
