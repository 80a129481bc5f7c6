// What a game's verify.js exports, and the inputs that games have in common.

import { t } from "../shared/text.js";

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
  { name: "serverSeed", label: t("verify.serverSeed") },
  {
    name: "hash",
    label: t("verify.hash"),
    optional: true,
    problem: (text) => (/^[0-9a-f]{64}$/i.test(text) ? "" : t("verify.badHash")),
  },
];
/** @type {Input} */
export const CLIENT_SEED = { name: "clientSeed", label: t("verify.clientSeed"), verbatim: true };

/**
 * @param {number} min
 * @param {number} max
 */
export const wholeFrom = (min, max) => (/** @type {string} */ text) =>
  /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max
    ? ""
    : max < Number.MAX_SAFE_INTEGER
      ? t("verify.wholeBetween", { min: String(min), max: String(max) })
      : t("verify.wholeFrom", { min: String(min) });
