import { h } from "../../shared/dom.js";
import { formatAmount, formatShort, toMinor } from "../../shared/money.js";
import { formatNumber, t } from "../../shared/text.js";
import { dataTable, hint } from "../../shared/widgets.js";
import { placeName } from "./names.js";
import { MAX_SEATS } from "./table.js";

/** @typedef {{rakePercent: string, split: Record<string, string[]>}} Split prizes by number of players, last place first */

/**
 * Who gets what, for each number of players.
 * @param {Split} terms
 * @param {import("../../shared/money.js").Currency} currency
 */
export function splitTable({ rakePercent, split }, currency) {
  // Four columns of eight decimals do not fit a phone.
  const isFine = currency.decimals > 2;
  const format = isFine ? formatShort : formatAmount;
  const prizeColumns = Array.from({ length: MAX_SEATS }, (_, place) => ({
    title: placeName(place + 1),
    class: "number",
    cell: (/** @type {[string, string[]]} */ [, prizes]) => {
      const prize = prizes[prizes.length - 1 - place];
      return prize === undefined ? "" : h(place === 0 ? "strong" : "span", {}, format(prize, currency.decimals));
    },
  }));
  const hasRake = toMinor(rakePercent, 8) > 0n;
  const rake = formatNumber(`${rakePercent}e-2`, { style: "percent", maximumFractionDigits: 8 });
  const notes = [
    t("monopoly.split.currency", { currency: currency.code }),
    hasRake ? t("monopoly.split.rake", { rake }) : t("monopoly.split.noRake"),
    t("monopoly.split.refund"),
  ];
  return h(
    "div",
    { class: isFine ? "split fine" : "split" },
    dataTable({
      label: t("monopoly.split.label"),
      rows: Object.entries(split),
      columns: [{ title: t("monopoly.players.title"), cell: ([seats]) => seats }, ...prizeColumns],
    }),
    hint(notes.join(" ")),
  );
}
