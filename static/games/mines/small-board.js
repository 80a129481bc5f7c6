// The board as the verifier and the console draw it.

import { h } from "../../shared/dom.js";
import { t } from "../../shared/text.js";
import { CELLS } from "./types.js";

/** @param {{opened: number[], mines: number[] | null}} board `mines` is withheld while the round is open */
export function smallBoard({ opened, mines }) {
  const cells = Array.from({ length: CELLS }, (_, index) => {
    const [isMine, isOpened] = [mines?.includes(index + 1), opened.includes(index + 1)];
    return h("span", { class: `${isMine ? "mine" : ""} ${isOpened ? "opened" : ""}` }, !isMine && index + 1);
  });
  const label = t("mines.smallBoard.label", {
    opened: opened.join(", ") || t("mines.smallBoard.none"),
    mines: mines?.join(", ") ?? t("mines.smallBoard.withheld"),
  });
  return h("div", { class: "mines-board", dir: "ltr", role: "img", "aria-label": label, title: label }, cells);
}
