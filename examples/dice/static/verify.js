import { h } from "/shared/dom.js";
import { draws } from "/verify/draws.js";
import { CLIENT_SEED } from "/verify/verifier.js";

/** @type {import("/verify/verifier.js").Verifier} */
export default {
  method: "The roll is the first draw below 100, with nonce 0.",
  inputs: [CLIENT_SEED],
  compute({ serverSeed, clientSeed }) {
    const roll = draws(serverSeed, clientSeed, 0)(100);
    return {
      matches: (reported) => reported === String(roll),
      view: [h("p", { class: "headline" }, `The roll is ${roll}`)],
    };
  },
};
