// Every game's result as a function of its seeds. It mirrors the server's rules crate.

import { hmacSha256, sha256 } from "./sha256.js";

const WORD_RANGE = 2 ** 32;
const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** @param {string} serverSeed */
export const commitmentOf = (serverSeed) =>
  Array.from(sha256(bytesOf(serverSeed)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * @param {string} serverSeed
 * @param {string} clientSeed
 * @param {number | bigint} nonce
 * @returns {(bound: number) => number} the next uniform draw below `bound`
 */
function draws(serverSeed, clientSeed, nonce) {
  /** @type {number[]} */
  const words = [];
  let block = 0;
  return (bound) => {
    for (;;) {
      if (words.length === 0) {
        const digest = new DataView(
          hmacSha256(bytesOf(serverSeed), bytesOf(`${clientSeed}:${nonce}:${block++}`)).buffer,
        );
        for (let offset = 0; offset < digest.byteLength; offset += 4) words.push(digest.getUint32(offset));
      }
      // Exact, since no bound is above 25. The few words that would favour some results are skipped.
      const product = Number(words.shift()) * bound;
      if (product % WORD_RANGE >= WORD_RANGE % bound) return Math.floor(product / WORD_RANGE);
    }
  };
}

/**
 * In the order drawn.
 * @param {string} serverSeed
 * @param {string} clientSeed
 * @param {number} nonce
 * @param {number} mines
 */
export function mineCells(serverSeed, clientSeed, nonce, mines) {
  const below = draws(serverSeed, clientSeed, nonce);
  const cells = Array.from({ length: 25 }, (_, index) => index + 1);
  return Array.from({ length: mines }, () => cells.splice(below(cells.length), 1)[0]);
}

/**
 * @template Color
 * @param {string} serverSeed
 * @param {string} periodId
 * @param {Color[]} candidates
 */
export const drawnColor = (serverSeed, periodId, candidates) =>
  candidates[draws(serverSeed, periodId, 0)(candidates.length)];

/**
 * @param {string} serverSeed
 * @param {string} clientSeed
 * @param {number} count
 */
export const diceRolls = (serverSeed, clientSeed, count) =>
  Array.from({ length: count }, (_, index) => 1 + draws(serverSeed, clientSeed, index + 1)(6));

/**
 * Counted from 1.
 * @param {string} serverSeed
 * @param {string} clientSeed
 * @param {number} seats
 */
export const firstSeat = (serverSeed, clientSeed, seats) => 1 + draws(serverSeed, clientSeed, 0)(seats);
