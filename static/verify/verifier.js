// What a game's verify.js exports, and the inputs that games have in common.

/**
 * @typedef {object} Input
 * @property {string} name
 * @property {string} [alias] another name that a link may give it
 * @property {string} label
 * @property {(text: string) => string} [problem] why the text will not do, or nothing
 * @property {Record<string, string>} [options] makes it a list to choose from
 * @property {string} [initial]
 * @property {boolean} [optional]
 * @property {boolean} [narrow]
 * @property {boolean} [verbatim] spaces around it count
 *
 * @typedef {object} Verifier the default export
 * @property {string} method how the draws become a result, in a sentence or two
 * @property {Input[]} inputs those after `serverSeed` and `hash`
 * @property {(values: Record<string, string>) => {matches: (reported: string) => boolean, view: Node[]}} compute
 * @property {string} [stylesheet] a file in the game's folder
 */

/** @type {Input[]} */
export const SERVER_SEED = [
  { name: "serverSeed", label: "Server seed" },
  {
    name: "hash",
    label: "Its SHA-256, as shown before the bet (optional)",
    optional: true,
    problem: (text) => (/^[0-9a-f]{64}$/i.test(text) ? "" : "A SHA-256 hash is 64 characters, each 0 to 9 or a to f."),
  },
];
/** @type {Input} */
export const CLIENT_SEED = { name: "clientSeed", label: "Client seed", verbatim: true };

/**
 * @param {number} min
 * @param {number} max
 */
export const wholeFrom = (min, max) => (/** @type {string} */ text) =>
  /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max
    ? ""
    : `Enter a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : " up"}.`;
