import { h } from "../../shared/dom.js";
import { formatAmount, formatShort, toMinor } from "../../shared/money.js";
import { dataTable } from "../../shared/widgets.js";

/** @typedef {{rakePercent: string, split: Record<string, string[]>}} Split prizes by number of players, last place first */

export const PLACES = ["1st", "2nd", "3rd", "4th"];

/**
 * Who gets what, for each number of players.
 * @param {Split} terms
 * @param {import("../../shared/money.js").Currency} currency
 */
export function splitTable({ rakePercent, split }, currency) {
  // Four columns of eight decimals do not fit a phone.
  const isFine = currency.decimals > 2;
  const format = isFine ? formatShort : formatAmount;
  const prizeColumns = PLACES.map((title, place) => ({
    title,
    class: "number",
    cell: (/** @type {[string, string[]]} */ [, prizes]) => {
      const prize = prizes.at(-1 - place);
      return prize === undefined ? "" : h(place === 0 ? "strong" : "span", {}, format(prize, currency.decimals));
    },
  }));
  const hasRake = toMinor(rakePercent, 8) > 0n;
  return h(
    "div",
    { class: isFine ? "split fine" : "split" },
    dataTable({
      label: "Prizes",
      rows: Object.entries(split),
      columns: [{ title: "Players", cell: ([seats]) => seats }, ...prizeColumns],
    }),
    h(
      "p",
      { class: "muted small" },
      `Prizes in ${currency.code}. `,
      hasRake ? `The house keeps ${formatShort(rakePercent, 8)}% of the pot.` : "The house keeps nothing.",
      " Leaving before the start refunds your stake.",
    ),
  );
}
