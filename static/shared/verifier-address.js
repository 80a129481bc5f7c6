import { casinoTab } from "./casino-tab.js";
import { pageAddress } from "./language.js";
import { language } from "./text.js";

/**
 * The attributes of a link that opens the verifier, filled in, in a new tab.
 * The values ride in the fragment, which no server sees.
 * @param {string} game its id
 * @param {Record<string, string | number>} values
 */
export function linkToVerifier(game, values) {
  const fragment = new URLSearchParams(Object.entries({ game, ...values }).map(([name, value]) => [name, String(value)]));
  const page = pageAddress("/verify", casinoTab() ? { launched: "1", lang: language } : {});
  return { href: `${page}#${fragment}`, target: "_blank", rel: "noopener" };
}
