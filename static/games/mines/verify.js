import { h } from "../../shared/dom.js";
import { draws } from "../../verify/draws.js";
import { CLIENT_SEED, wholeFrom } from "../../verify/verifier.js";
import { CELLS } from "./types.js";

/** @type {import("../../verify/verifier.js").Verifier} */
export default {
  stylesheet: "boards.css",
  method: "Each bomb takes one of the cells that remain.",
  inputs: [
    CLIENT_SEED,
    { name: "nonce", label: "Nonce", narrow: true, initial: "1", problem: wholeFrom(0, Number.MAX_SAFE_INTEGER) },
    { name: "mines", label: "Bombs", narrow: true, initial: "3", problem: wholeFrom(1, CELLS - 1) },
  ],
  compute({ serverSeed, clientSeed, nonce, mines }) {
    const below = draws(serverSeed, clientSeed, Number(nonce));
    const all = Array.from({ length: CELLS }, (_, index) => index + 1);
    const left = [...all];
    const bombs = Array.from({ length: Number(mines) }, () => left.splice(below(left.length), 1)[0]);
    const cells = all.map((cell) => h("span", { class: bombs.includes(cell) ? "bomb" : "star" }, cell));
    return {
      matches: (reported) => reported.split(",").sort().join() === bombs.map(String).sort().join(),
      view: [
        h("div", { class: "mini-grid", "aria-hidden": true }, cells),
        h("p", {}, "Bombs, in the order drawn: ", h("strong", {}, bombs.join(", "))),
      ],
    };
  },
};
