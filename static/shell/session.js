// Who is playing: the stored token, launch links, and the calls that sign a player in.

import { api, ApiError, request } from "../shared/api.js";
import { browserStore, tabStore } from "../shared/storage.js";

/**
 * @typedef {object} User
 * @property {string} userId
 * @property {string} nickname
 * @property {string} currency
 * @property {number} decimals
 * @property {string} balance
 * @property {"guest" | "registered" | "operator"} kind
 *
 * @typedef {{token: string, user: User, returnUrl?: string}} Session
 *
 * @typedef {object} SiteCurrency
 * @property {string} code
 * @property {number} decimals
 * @property {string} minBetAmount
 * @property {string} maxBetAmount
 * @property {string} defaultBetAmount
 * @property {string[]} betPresets
 *
 * @typedef {object} Site
 * @property {boolean} demoEnabled
 * @property {boolean} registration
 * @property {boolean} [operatorWallet]
 * @property {string} colorCurrency
 * @property {SiteCurrency[]} currencies
 * @property {{rakePercent: string, turnSeconds: number, graceSeconds: number, maxTurns: number}} monopoly
 */

const GAME_MODES = { mines: "platform-mines", color: "color", monopoly: "monopoly" };

/** @typedef {keyof typeof GAME_MODES} Game */

/**
 * A launch belongs to its tab, so that it neither replaces nor outlives an account signed in here.
 * @returns {Session | null}
 */
export const storedSession = () => tabStore.get("launch") ?? browserStore.get("session");

/** @param {Session} session */
function remember(session) {
  if (session.user.kind === "operator") return tabStore.set("launch", session);
  tabStore.set("launch", null);
  return browserStore.set("session", session);
}

export function forgetSession() {
  if (tabStore.get("launch")) tabStore.set("launch", null);
  else browserStore.set("session", null);
}

/** @param {unknown} error */
export const isUnauthorized = (error) => error instanceof ApiError && error.status === 401;

export const isLaunchLink = () => new URLSearchParams(location.search).has("authToken");

/**
 * Trades the launch link in the address bar for a session.
 * @param {Game} game
 * @returns {Promise<Session>}
 */
export async function redeemLaunchLink(game) {
  const url = new URL(location.href);
  const [operator, authToken, currency] = ["operator", "authToken", "currency"].map((name) => {
    const value = url.searchParams.get(name);
    url.searchParams.delete(name);
    return value;
  });
  const body = { operator, auth_token: authToken, currency, game_mode: GAME_MODES[game] };
  const { data: token, returnUrl } = await request("/api/auth", { body });
  const session = { token, returnUrl, user: await api("/api/user/profile", { token }) };
  // The link is a credential: out of the address bar, unless a reload would then have nothing to go on.
  if (remember(session)) history.replaceState(null, "", url);
  return session;
}

/**
 * @param {Session} session
 * @returns {Promise<Session>}
 */
export async function withFreshProfile(session) {
  return { ...session, user: await api("/api/user/profile", { token: session.token }) };
}

/**
 * @param {"guest" | "login" | "register" | "currency"} route
 * @param {{body?: object, token?: string}} [options]
 * @returns {Promise<Session>}
 */
export async function signIn(route, options) {
  const session = await api(`/api/auth/${route}`, { method: "POST", ...options });
  remember(session);
  return session;
}
