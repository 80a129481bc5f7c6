// Holds each finished round against what this browser saw and chose before its stake.

import { Proofs } from "../../shared/proof.js";
import { t } from "../../shared/text.js";
import verifier from "./verify.js";

export class Checks {
  #proofs;
  #code;

  /**
   * @param {import("../../shared/storage.js").Store} store the player's own
   * @param {string} code of the page's currency
   */
  constructor(store, code) {
    this.#proofs = new Proofs("mines", verifier, store);
    this.#code = code;
  }

  /**
   * A round has no id until it ends, so it goes by its nonce. A page in another currency may use that one first,
   * unseen from here, which must not look like a swapped seed.
   * @param {number} nonce
   */
  #nameOf(nonce) {
    return `${this.#code} ${nonce}`;
  }

  /**
   * @param {number} nonce
   * @param {{hash: string, clientSeed?: string, mines?: number}} seen
   */
  remember(nonce, seen) {
    this.#proofs.replace(this.#nameOf(nonce), seen);
  }

  /** @param {import("./types.js").Round | import("./types.js").HistoryRow} round a finished one */
  check({ status, minesCount, minesCells = [], openedCells, fairness }) {
    const { serverSeed = "", hashedServerSeed: hash = "", userSeed: clientSeed = "", nonce = 0 } = fairness ?? {};
    const revealed = { serverSeed, hash, clientSeed, nonce, mines: minesCount, reported: minesCells.join(",") };
    const blast = status === "lose" ? openedCells.length - 1 : null;
    const isFaithful = blast !== -1 && openedCells.every((cell, index) => minesCells.includes(cell) === (index === blast));
    return this.#proofs.check(this.#nameOf(nonce), revealed, isFaithful ? "" : t("mines.check.misfit"));
  }
}
