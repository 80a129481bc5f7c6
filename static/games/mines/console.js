import { h } from "../../shared/dom.js";
import { CELLS } from "./types.js";

/** @param {{opened: number[], mines: number[] | null}} board */
function board({ opened, mines }) {
  const cells = Array.from({ length: CELLS }, (_, index) => {
    const [isMine, isOpened] = [mines?.includes(index + 1), opened.includes(index + 1)];
    return h(
      "span",
      { class: `${isMine ? "mine" : ""} ${isOpened ? "opened" : ""}` },
      isMine ? h("img", { src: "/games/mines/bomb.svg", alt: "" }) : index + 1,
    );
  });
  const label = `Opened: ${opened.join(", ") || "none"}. Mines: ${mines?.join(", ") ?? "withheld"}.`;
  return h("div", { class: "mines-board", role: "img", "aria-label": label, title: label }, cells);
}

/** @type {import("../../console/kit/games.js").GameConsole} */
export default { stylesheet: "boards.css", actorNames: { mines_session: "Mines player" }, board };
