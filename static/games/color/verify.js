import { h } from "../../shared/dom.js";
import { toMinor } from "../../shared/money.js";
import { formatList, t } from "../../shared/text.js";
import { draws } from "../../verify/draws.js";
import { CLIENT_SEED } from "../../verify/verifier.js";
import { COLORS, colorLabel, colorName } from "./types.js";

const TOTAL_DECIMALS = 18;

/** @type {import("../../verify/verifier.js").Verifier} */
export default {
  stylesheet: "chips.css",
  method: t("color.verify.method"),
  inputs: [
    { ...CLIENT_SEED, alias: "periodId" },
    {
      name: "drawMode",
      label: t("color.verify.rule"),
      options: { lowest_total: t("color.verify.lowest"), random: t("color.verify.random") },
    },
    ...COLORS.map((color) => ({
      name: color,
      label: t(`color.total.${color}`),
      narrow: true,
      initial: "0",
      problem: (/** @type {string} */ text) =>
        /^\d+(\.\d+)?(e[+-]?\d{1,2})?$/i.test(text) ? "" : t("color.verify.badTotal"),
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
        ? t("color.verify.alone")
        : t("color.verify.drawnFrom", { colors: formatList(candidates.map(colorName)) });
    return {
      matches: (reported) => reported === winner,
      view: [h("p", { class: "headline" }, colorLabel(winner)), h("p", { class: "muted" }, why)],
    };
  },
};
