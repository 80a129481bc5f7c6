// A result that checks itself: what the page saw before the stake, held against what is revealed afterwards.

import { byId, h } from "./dom.js";
import { icon } from "./icons.js";
import { commitmentOf } from "./sha256.js";
import { browserStore } from "./storage.js";
import { t, tNodes } from "./text.js";
import { linkToVerifier } from "./verifier-address.js";
import { notice } from "./widgets.js";

/**
 * @typedef {Record<string, string | number>} Values by the names of the verifier's inputs
 *
 * @typedef {object} Checker what is used here of a game's verify.js
 * @property {{name: string, label: string, problem?: (text: string) => string}[]} inputs
 * @property {(values: Record<string, string>) => {matches: (reported: string) => boolean}} compute
 *
 * @typedef {object} Proof
 * @property {"verified" | "mismatch" | "unseen"} verdict `unseen`: it adds up, but this browser saw no hash beforehand
 * @property {string} reason
 * @property {string} game
 * @property {Values} values for /verify, with what was remembered in place of what the server says now
 */

const ROUNDS_KEPT = 300;

export class Proofs {
  #game;
  #verifier;
  #store;
  /** @type {Map<string, Values>} oldest first */
  #seen = new Map();

  /**
   * @param {string} game its id
   * @param {Checker} verifier
   * @param {import("./storage.js").Store} [store] the player's own, where two players' rounds can have one name
   */
  constructor(game, verifier, store = browserStore) {
    this.#game = game;
    this.#verifier = verifier;
    this.#store = store;
    this.#load();
    addEventListener("storage", () => this.#load());
  }

  /**
   * Call it only while the result is still open. The first word stands, so a hash cannot be swapped later.
   * @param {string | number} round any name that the page will know it by afterwards
   * @param {Values & {hash: string}} seen the hash, and any other input that is already fixed
   */
  remember(round, seen) {
    if (!this.#seen.has(String(round))) this.replace(round, seen);
  }

  /**
   * As `remember`, for a round that the player is only now starting, whatever an earlier attempt saw.
   * @param {string | number} round
   * @param {Values & {hash: string}} seen
   */
  replace(round, seen) {
    this.#load();
    this.#seen.set(String(round), seen);
    this.#store.set(`proofs.${this.#game}`, [...this.#seen].slice(-ROUNDS_KEPT));
  }

  /**
   * @param {string | number} round
   * @param {Values} revealed `serverSeed`, `hash`, the verifier's inputs and `reported`, as the server gives them now
   * @param {string} [objection] what the game itself found wrong, if anything
   * @returns {Proof}
   */
  check(round, revealed, objection) {
    const seen = this.#seen.get(String(round));
    const values = { ...revealed, ...seen };
    const fault = this.#faultIn(values, revealed) || objection;
    const about = { game: this.#game, values };
    if (fault) return { ...about, verdict: "mismatch", reason: fault };
    if (seen) return { ...about, verdict: "verified", reason: t("proof.follows") };
    return { ...about, verdict: "unseen", reason: t("proof.unseen") };
  }

  /**
   * @param {Values} values
   * @param {Values} revealed
   */
  #faultIn(values, revealed) {
    const texts = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value ?? "")]));
    if (commitmentOf(texts.serverSeed ?? "") !== texts.hash) return t("proof.otherSeed");
    for (const { name, label, problem } of this.#verifier.inputs) {
      if ((texts[name] ?? "") !== String(revealed[name] ?? "")) return t("proof.changed", { label });
      // The verifier's bounds also keep an absurd input from hanging the page.
      if (texts[name] && problem?.(texts[name])) return t("proof.impossible", { label });
    }
    return this.#verifier.compute(texts).matches(texts.reported) ? "" : t("proof.otherResult");
  }

  /** Takes in what other tabs have seen. */
  #load() {
    const stored = this.#store.get(`proofs.${this.#game}`);
    for (const [round, seen] of Array.isArray(stored) ? stored.filter(Array.isArray) : []) this.#seen.set(round, seen);
    this.#seen = new Map([...this.#seen].slice(-ROUNDS_KEPT));
  }
}

/**
 * The verdict, as a link to /verify.
 * @param {Proof} proof
 * @param {string} label such as "Check round 7"
 * @param {string} [text] makes it a full button with the verdict in words, and with this text when there is none
 */
export function proofLink(proof, label, text) {
  const { verdict, reason } = proof;
  const word = { verified: t("proof.verified"), mismatch: t("proof.mismatch"), unseen: "" }[verdict];
  const attributes = {
    ...linkToVerifier(proof.game, proof.values),
    class: text ? "button" : "button compact square",
    "data-proof": verdict,
    "aria-label": word ? `${label}: ${word}` : label,
    title: `${label}. ${reason}`,
  };
  const mark = /** @type {const} */ ({ verified: "shield", mismatch: "alert", unseen: "search" })[verdict];
  return h("a", attributes, icon(mark), text && (word || text));
}

/** @param {Proof} proof one that is verified needs no explaining */
export const proofNotice = ({ verdict, reason }) =>
  verdict !== "verified" && notice(verdict === "mismatch" ? "bad" : "info", reason);

/**
 * On a mismatch, puts a warning above the game, which stays until the page is left.
 * @param {Proof} proof
 * @param {string} name such as "Round 7"
 */
export function warnOfMismatch(proof, name) {
  if (proof.verdict !== "mismatch" || document.getElementById("mismatch")?.dataset.name === name) return;
  document.getElementById("mismatch")?.remove();
  const warning = notice(
    "bad",
    h("strong", {}, t("proof.failed", { name })),
    ` ${proof.reason} `,
    tNodes("proof.keepEvidence", { evidence: h("a", linkToVerifier(proof.game, proof.values), t("proof.evidence")) }),
  );
  byId("main").before(h("div", { class: "page mismatch", id: "mismatch", role: "alert", "data-name": name }, warning));
  byId("mismatch").scrollIntoView({ block: "nearest" });
}
