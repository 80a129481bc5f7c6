// Which language the page speaks: the address's or the launch's, then the player's choice, then the browser's.

import { changeAddress } from "./address.js";
import { casinoTab, updateCasinoTab } from "./casino-tab.js";
import { servedSite } from "./site.js";
import { browserStore } from "./storage.js";

const { languages } = servedSite;
const [ENGLISH] = languages;

/** @param {unknown} tag such as "pt-BR" or "PT" */
function find(tag) {
  const wanted = String(tag).trim().toLowerCase().replace("_", "-");
  const withCode = (/** @type {string} */ code) => languages.find((language) => language.code.toLowerCase() === code);
  return withCode(wanted) ?? withCode(wanted.split("-")[0]);
}

const inAddress = () => new URLSearchParams(location.search).get("lang");

export const isConsole = document.body.classList.contains("console");

function pick() {
  if (isConsole) return ENGLISH;
  const asked = (!history.state?.isLangKept && inAddress()) || casinoTab()?.lang;
  if (asked) return find(asked) ?? ENGLISH;
  return [browserStore.get("language"), ...navigator.languages].map(find).find(Boolean) ?? ENGLISH;
}

export const pageLanguage = pick();

/**
 * Keeps the player's choice, and reloads the page in it.
 * @param {string} code
 */
export function switchLanguage(code) {
  const isKept = browserStore.set("language", code);
  if (casinoTab()) updateCasinoTab({ lang: code });
  if (inAddress() || !isKept) changeAddress({ lang: code });
  location.reload();
}

/**
 * The address of another of our pages, which keeps a language that only this page's address gives.
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export function pageAddress(path, query = {}) {
  const search = String(new URLSearchParams({ ...query, ...(inAddress() && { lang: pageLanguage.code }) }));
  return search ? `${path}?${search}` : path;
}
