// Who a page lets in, and in which currency.

import { api, isUnauthorized } from "../shared/api.js";
import { isLaunchLink } from "../shared/casino-tab.js";
import { DEMO } from "../shared/money.js";
import { t } from "../shared/text.js";
import {
  askedCurrency,
  forgetSession,
  inCurrency,
  leaveLaunch,
  redeemLaunchLink,
  remember,
  storedSession,
} from "./session.js";

/** @import { Session, Site } from "./session.js" */

/** Only what looks like a code is repeated, since anybody can write an address. */
const askedCode = () => /^[A-Z]{3,5}$/.exec(askedCurrency() ?? "")?.[0];

/** The address asks for a currency that cannot be had here. */
export class WrongCurrency extends Error {
  title = askedCode() ? t("currency.wrong", { currency: askedCode() }) : t("currency.wrongUnnamed");
}

/**
 * The session from a launch link or from before, in the currency that the address asks for.
 * @param {Site} site
 * @param {string} [gameId] none for the lobby
 * @returns {Promise<Session | null>}
 */
export async function findSession(site, gameId) {
  if (isLaunchLink()) return redeemLaunchLink((site.games.find(({ id }) => id === gameId) ?? site.games[0]).gameMode);
  const asked = askedCurrency();
  const launch = storedSession();
  if (launch?.launched && asked && asked !== launch.user.currency) {
    if (asked !== DEMO)
      throw new WrongCurrency(t("currency.launchedWith", { currency: launch.user.currency }));
    leaveLaunch();
  }
  const session = await resume(site);
  if (!asked || asked === session?.user.currency) return session;
  if (!site.currencies.some(({ code }) => code === asked)) throw new WrongCurrency(t("currency.notOffered"));
  if (site.operatorWallet && asked !== DEMO) throw new WrongCurrency(t("casino.openThere"));
  if (session?.user.kind === "registered") return remember(await inCurrency(session, asked));
  return gameId ? null : session;
}

/** @param {Site} site */
async function resume(site) {
  const stored = storedSession();
  if (!stored || (stored.user.kind === "guest" && !stored.launched && !site.demoEnabled)) return null;
  try {
    const session = { ...stored, user: await api("/api/user/profile", { token: stored.token }) };
    // Another tab may have logged in or out meanwhile.
    return storedSession()?.token === session.token ? remember(session) : session;
  } catch (error) {
    // A casino's player must not carry on as a guest without noticing.
    if (!isUnauthorized(error) || stored.launched) throw error;
    forgetSession(stored);
    return null;
  }
}
