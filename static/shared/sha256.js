// SHA-256 and HMAC (FIPS 180-4, RFC 2104). Browsers withhold crypto.subtle from pages on plain http.

const BLOCK_BYTES = 64;

/** @type {number[]} */
const PRIMES = [];
for (let candidate = 2; PRIMES.length < 64; candidate++)
  if (PRIMES.every((prime) => candidate % prime)) PRIMES.push(candidate);

const fractionBits = (/** @type {number} */ root) => Math.floor((root % 1) * 2 ** 32);
const INITIAL = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));

const rotate = (/** @type {number} */ word, /** @type {number} */ bits) => (word >>> bits) | (word << (32 - bits));

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / BLOCK_BYTES) * BLOCK_BYTES);
  padded.set(message);
  padded[message.length] = 0x80;
  const input = new DataView(padded.buffer);
  input.setBigUint64(padded.length - 8, BigInt(message.length) * 8n);

  let hash = INITIAL;
  const schedule = new Uint32Array(64);
  for (let offset = 0; offset < padded.length; offset += BLOCK_BYTES) {
    let [a, b, c, d, e, f, g, h] = hash;
    for (let round = 0; round < 64; round++) {
      if (round < 16) {
        schedule[round] = input.getUint32(offset + round * 4);
      } else {
        const [early, late] = [schedule[round - 15], schedule[round - 2]];
        const mixed =
          (rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3)) +
          (rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10));
        schedule[round] = schedule[round - 16] + schedule[round - 7] + mixed;
      }
      const first =
        h +
        (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
        ((e & f) ^ (~e & g)) +
        ROUND_CONSTANTS[round] +
        schedule[round];
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    hash = [a, b, c, d, e, f, g, h].map((word, index) => (word + hash[index]) | 0);
  }

  const digest = new DataView(new ArrayBuffer(32));
  hash.forEach((word, index) => digest.setInt32(index * 4, word));
  return new Uint8Array(digest.buffer);
}

/**
 * @param {Uint8Array} key
 * @param {Uint8Array} message
 */
export function hmacSha256(key, message) {
  const block = new Uint8Array(BLOCK_BYTES);
  block.set(key.length > BLOCK_BYTES ? sha256(key) : key);
  const hashWithPad = (/** @type {number} */ pad, /** @type {Uint8Array} */ text) =>
    sha256(Uint8Array.from([...block.map((byte) => byte ^ pad), ...text]));
  return hashWithPad(0x5c, hashWithPad(0x36, message));
}

/** @param {string} serverSeed */
export const commitmentOf = (serverSeed) =>
  Array.from(sha256(new TextEncoder().encode(serverSeed)), (byte) => byte.toString(16).padStart(2, "0")).join("");
