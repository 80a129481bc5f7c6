// The 25 cells.

import { byId, fill, h, setAttributes } from "../../shared/dom.js";
import { t } from "../../shared/text.js";
import { CELLS } from "./types.js";

const COLUMNS = 5;
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };
const DESCRIPTIONS = {
  hidden: null,
  star: t("mines.face.star"),
  blast: t("mines.face.blast"),
  bomb: t("mines.face.bomb"),
  "missed-star": t("mines.face.missedStar"),
};

/**
 * @param {number} cell
 * @param {import("./types.js").Round | null} round
 * @param {boolean} exploding while the bomb goes off, the rest of the board stays covered
 * @returns {keyof typeof DESCRIPTIONS}
 */
function faceOf(cell, round, exploding) {
  const isMine = round?.minesCells?.includes(cell);
  if (round?.openedCells.includes(cell)) return isMine ? "blast" : "star";
  if (!round?.minesCells || exploding) return "hidden";
  return isMine ? "bomb" : "missed-star";
}

export class Grid {
  #element = byId("grid");
  #cells;
  #current = 12;

  /** @param {(cell: number) => void} onPick */
  constructor(onPick) {
    this.#cells = Array.from({ length: CELLS }, (_, index) =>
      h("button", {
        type: "button",
        class: "cell",
        "aria-label": t("mines.cell", { number: index + 1 }),
        tabindex: index === this.#current ? 0 : -1,
        "--wave": Math.floor(index / COLUMNS) + (index % COLUMNS),
        onfocus: () => this.#moveTabStop(index),
        onclick: (event) => event.currentTarget.getAttribute("aria-disabled") === "false" && onPick(index + 1),
      }),
    );
    fill(this.#element, this.#cells);
    this.#element.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      this.#cells[this.#current + ARROWS[event.key]]?.focus();
    });
  }

  /** @param {{round: import("./types.js").Round | null, exploding: boolean, canStep: boolean, opening: number | null}} state */
  render({ round, exploding, canStep, opening }) {
    setAttributes(this.#element, { "data-status": round?.status ?? "none" });
    this.#cells.forEach((element, index) => {
      const face = faceOf(index + 1, round, exploding);
      setAttributes(element, {
        "data-face": face,
        "aria-description": DESCRIPTIONS[face],
        "aria-disabled": !canStep || face !== "hidden",
        "aria-busy": opening === index + 1,
      });
    });
  }

  focus() {
    this.#cells[this.#current].focus({ preventScroll: true });
  }

  get hasFocus() {
    return this.#element.contains(document.activeElement);
  }

  /** @param {number} index */
  #moveTabStop(index) {
    this.#cells[this.#current].tabIndex = -1;
    this.#cells[index].tabIndex = 0;
    this.#current = index;
  }
}
