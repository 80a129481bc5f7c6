// The random numbers that every result is made from. It mirrors the server's rules crate.

import { hmacSha256 } from "../shared/sha256.js";

const WORD_RANGE = 2 ** 32;
const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text);

/**
 * @param {string} serverSeed
 * @param {string} clientSeed
 * @param {number} nonce
 * @returns {(bound: number) => number} the next uniform draw below `bound`
 */
export function draws(serverSeed, clientSeed, nonce) {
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
      // Exact for a bound up to 2 ** 21. The few words that would favour some results are skipped.
      const product = Number(words.shift()) * bound;
      if (product % WORD_RANGE >= WORD_RANGE % bound) return Math.floor(product / WORD_RANGE);
    }
  };
}
