import { h } from "/shared/dom.js";
import { t } from "/shared/text.js";
import { draws } from "/verify/draws.js";
import { CLIENT_SEED } from "/verify/verifier.js";

/** @type {import("/verify/verifier.js").Verifier} */
export default {
  method: t("dice.verify.method"),
  inputs: [CLIENT_SEED],
  compute({ serverSeed, clientSeed }) {
    const roll = draws(serverSeed, clientSeed, 0)(100);
    return {
      matches: (reported) => reported === String(roll),
      view: [h("p", { class: "headline" }, t("dice.verify.result", { roll }))],
    };
  },
};
