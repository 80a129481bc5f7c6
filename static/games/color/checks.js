// Holds each result against what this browser saw and sent while the period was open.

import { Proofs } from "../../shared/proof.js";
import { t } from "../../shared/text.js";
import { CLASSIC, totalsOf } from "./types.js";
import verifier from "./verify.js";

/** @import { Bet, Period } from "./types.js" */

const SEEDS_TAKEN = 3;
const PERIODS_KEPT = 100;

/** @param {Period | Bet} row */
const nameOf = ({ table, periodId }) => `${table}|${periodId}`;

export class Checks {
  #proofs;
  /** @type {Map<string, {seed?: string, outcomes: Set<string>}>} by period: our first seed, and such as "red lost" */
  #own = new Map();

  /** @param {import("../../shared/storage.js").Store} store the player's own */
  constructor(store) {
    this.#proofs = new Proofs("color", verifier, store);
  }

  /** @param {Period} period once it is locked, the server knows every input, and a hash proves nothing */
  watch(period) {
    if (period.status === "active")
      this.#proofs.remember(nameOf(period), { hash: period.hashedServerSeed, drawMode: period.drawMode });
  }

  /**
   * @param {Bet} bet
   * @param {string} [seed] the one that this page sent with it
   */
  note(bet, seed) {
    const own = this.#own.get(nameOf(bet)) ?? { outcomes: new Set() };
    own.seed ??= seed;
    if (bet.status === "won" || bet.status === "lost") own.outcomes.add(`${bet.color} ${bet.status}`);
    this.#own.set(nameOf(bet), own);
    if (this.#own.size > PERIODS_KEPT) this.#own.delete([...this.#own.keys()][0]);
  }

  /**
   * @param {Period} period
   * @returns {import("../../shared/proof.js").Proof | null} null if it has no result
   */
  check(period) {
    const { serverSeed = "", hashedServerSeed: hash, clientSeed = "", drawMode, winningColor: reported } = period;
    if (!reported) return null;
    const revealed = { serverSeed, hash, clientSeed, drawMode, ...totalsOf(period), reported };
    return this.#proofs.check(nameOf(period), revealed, this.#objection(period));
  }

  /** @param {Period} period */
  #objection(period) {
    const { table, periodId, clientSeed = "", winningColor } = period;
    const { seed, outcomes = [] } = this.#own.get(nameOf(period)) ?? {};
    if (table === CLASSIC ? clientSeed !== periodId : !`${clientSeed}|`.startsWith(`${nameOf(period)}|`))
      return t("color.check.otherSeed");
    const seeds = clientSeed.split("|").slice(2);
    if (table !== CLASSIC && seed && seeds.length < SEEDS_TAKEN && !seeds.includes(seed))
      return t("color.check.leftOut");
    if ([...outcomes].some((outcome) => outcome.endsWith(" won") !== outcome.startsWith(`${winningColor} `)))
      return t("color.check.wrongColor");
  }
}
