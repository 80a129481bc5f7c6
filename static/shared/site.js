// What /api/site says, which the server also writes into each page.

import { parseJson } from "./json.js";

/**
 * @typedef {object} SiteCurrency
 * @property {string} code
 * @property {number} decimals
 * @property {string} minBetAmount
 * @property {string} maxBetAmount
 * @property {string} maxWinAmount
 * @property {string} defaultBetAmount
 * @property {string[]} betPresets
 *
 * @typedef {{name: string, accentColor: string | null, backgroundColor: string | null, logoUrl: string, iconUrl: string}} Brand
 * @typedef {{code: string, name: string, dir: string, url: string}} Language
 *
 * @typedef {object} Site
 * @property {boolean} demoEnabled
 * @property {boolean} registration
 * @property {boolean} [operatorWallet]
 * @property {SiteCurrency[]} currencies
 * @property {import("./games.js").Game[]} games
 * @property {Brand} brand
 * @property {Language[]} languages English first
 * @property {string[]} allowedOrigins
 */

/** @type {Site} */
export const servedSite = parseJson(document.getElementById("site")?.textContent ?? "");
