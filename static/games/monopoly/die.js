import { svg } from "../../shared/dom.js";
import { t } from "../../shared/text.js";

/** Places on a 3 by 3 grid. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number} face 1 to 6 */
export function die(face) {
  const pips = PIPS[face].map((place) =>
    svg("circle", { cx: 13 + (place % 3) * 11, cy: 13 + Math.floor(place / 3) * 11, r: 4, fill: "#0b1020" }),
  );
  return svg(
    "svg",
    { class: "die", viewBox: "0 0 48 48", role: "img", "aria-label": t("monopoly.die", { face }) },
    svg("rect", { width: 48, height: 48, rx: 11, fill: "#f1f3fb" }),
    pips,
  );
}
