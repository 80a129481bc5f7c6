import { casinoTab } from "./casino-tab.js";
import { pageAddress } from "./language.js";
import { language } from "./text.js";

/**
 * The verifier, filled in, for a new tab. The values ride in the fragment, which no server sees.
 * @param {string} game its id
 * @param {Record<string, string | number>} values
 */
export function verifierAddress(game, values) {
  const fragment = new URLSearchParams(Object.entries({ game, ...values }).map(([name, value]) => [name, String(value)]));
  return `${pageAddress("/verify", casinoTab() ? { launched: "1", lang: language } : {})}#${fragment}`;
}
