import { h } from "../../shared/dom.js";
import { t } from "../../shared/text.js";
import { draws } from "../../verify/draws.js";
import { CLIENT_SEED, wholeFrom } from "../../verify/verifier.js";
import { die } from "./die.js";

const MAX_ROLLS = 10_000;

/** @type {import("../../verify/verifier.js").Verifier} */
export default {
  stylesheet: "verify.css",
  method: t("monopoly.verify.method"),
  inputs: [
    CLIENT_SEED,
    { name: "rolls", label: t("monopoly.verify.rolls"), narrow: true, initial: "20", problem: wholeFrom(0, MAX_ROLLS) },
    { name: "seats", label: t("monopoly.verify.seats"), narrow: true, optional: true, problem: wholeFrom(2, 4) },
  ],
  compute({ serverSeed, clientSeed, rolls, seats }) {
    const faces = Array.from({ length: Number(rolls) }, (_, index) => 1 + draws(serverSeed, clientSeed, index + 1)(6));
    const items = faces.map((face) => h("li", {}, die(face)));
    const list = h("ol", { class: "rolls plain", "aria-label": t("monopoly.verify.list"), dir: "ltr", tabindex: 0 }, items);
    const first = seats && 1 + draws(serverSeed, clientSeed, 0)(Number(seats));
    return {
      matches: (reported) => reported === faces.join(""),
      view: first ? [h("p", {}, h("strong", {}, t("monopoly.verify.first", { seat: first }))), list] : [list],
    };
  },
};
