// A tab that a casino's launch has opened stays the casino's: also after the session, and on pages that need none.

import { tabStore } from "./storage.js";

/** @typedef {{lang?: string | null, returnUrl?: string}} CasinoTab */

const query = () => new URLSearchParams(location.search);

export const isLaunchLink = () => query().has("authToken");

/** @returns {CasinoTab | null} */
export const casinoTab = () => tabStore.get("casino");

/** @param {CasinoTab} change */
export const updateCasinoTab = (change) => tabStore.set("casino", { ...casinoTab(), ...change });

// A link that opens a new tab says `launched`, since the tab's storage does not follow it.
if (isLaunchLink() || (query().has("launched") && !history.state?.isLangKept)) {
  const isLangKept = updateCasinoTab({ lang: query().get("lang") });
  // From here on the tab knows best, so that Back does not undo a choice in the menu.
  history.replaceState({ ...history.state, isLangKept }, "");
}
