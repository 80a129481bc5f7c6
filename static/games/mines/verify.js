import { h } from "../../shared/dom.js";
import { t, tNodes } from "../../shared/text.js";
import { draws } from "../../verify/draws.js";
import { CLIENT_SEED, wholeFrom } from "../../verify/verifier.js";
import { smallBoard } from "./small-board.js";
import { CELLS } from "./types.js";

/** @type {import("../../verify/verifier.js").Verifier} */
export default {
  stylesheet: "small-board.css",
  method: t("mines.verify.method"),
  inputs: [
    CLIENT_SEED,
    {
      name: "nonce",
      label: t("mines.verify.nonce"),
      narrow: true,
      initial: "1",
      problem: wholeFrom(0, Number.MAX_SAFE_INTEGER),
    },
    { name: "mines", label: t("mines.bombs"), narrow: true, initial: "3", problem: wholeFrom(1, CELLS - 1) },
  ],
  compute({ serverSeed, clientSeed, nonce, mines }) {
    const below = draws(serverSeed, clientSeed, Number(nonce));
    const left = Array.from({ length: CELLS }, (_, index) => index + 1);
    const bombs = Array.from({ length: Number(mines) }, () => left.splice(below(left.length), 1)[0]);
    return {
      matches: (reported) => reported.split(",").sort().join() === bombs.map(String).sort().join(),
      view: [
        h("div", { "aria-hidden": true }, smallBoard({ opened: [], mines: bombs })),
        h("p", {}, tNodes("mines.verify.order", { cells: h("strong", { dir: "ltr" }, bombs.join(", ")) })),
      ],
    };
  },
};
