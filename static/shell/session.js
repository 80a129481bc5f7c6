// Who is playing: where the session is kept, and the calls that open and end one.
//
// An account's session is the browser's, shared by its tabs. A launch belongs to one tab or frame, so that it neither
// replaces nor outlives an account. It is also pinned to the page's entry in the history, so that Back keeps its player.
// Where storage is refused, the window's name holds the session: that alone follows a frame from page to page.

import { changeAddress } from "../shared/address.js";
import { api, ApiError, isUnauthorized, request } from "../shared/api.js";
import { updateCasinoTab } from "../shared/casino-tab.js";
import { DEMO, isZero } from "../shared/money.js";
import { randomHex } from "../shared/random.js";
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
 * @typedef {{token: string, user: User, launched?: boolean, returnUrl?: string, depositUrl?: string, inviteUrl?: string}} Session
 *
 * @typedef {object} Holding what the player has in one currency
 * @property {string} currency
 * @property {number} decimals
 * @property {string} balance
 * @property {string | null} lastPlayedAt
 * @property {{game: string, count: number, staked: string}[]} openRounds
 *
 * @typedef {import("../shared/site.js").SiteCurrency} SiteCurrency
 * @typedef {import("../shared/site.js").Site} Site
 */

const isFramed = window.top !== window;
/** The frames of one page share its tab's storage, so each goes by its name. */
const launchKey = () => (isFramed ? `launch.${window.name}` : "launch");

const hasStorage = tabStore.set("probe", null);
const IN_NAME = "croupier:";

/** @returns {Session | null} */
export function storedSession() {
  if (hasStorage) return history.state?.session ?? tabStore.get(launchKey()) ?? browserStore.get("session");
  return window.name.startsWith(IN_NAME) ? JSON.parse(window.name.slice(IN_NAME.length)) : null;
}

/** @param {Session | null} session */
function pin(session) {
  if (hasStorage) history.replaceState({ ...history.state, session }, "");
  else window.name = IN_NAME + JSON.stringify(session);
}

/** @param {Session} session */
export function remember(session) {
  if (session.launched && isFramed) window.name ||= `croupier-${randomHex(8)}`;
  if (!session.launched) leaveLaunch();
  const isStored = session.launched ? tabStore.set(launchKey(), session) : browserStore.set("session", session);
  if (session.launched || !isStored) pin(session);
  return session;
}

export function leaveLaunch() {
  tabStore.set(launchKey(), null);
  pin(null);
}

/** @param {Session} session */
export function forgetSession({ token }) {
  leaveLaunch();
  if (browserStore.get("session")?.token === token) browserStore.set("session", null);
}

/** The currency that the page's address asks for. */
export const askedCurrency = () =>
  new URLSearchParams(location.search).get("currency")?.trim().toUpperCase() || undefined;

/** @param {unknown} error */
export const isCountryDenied = (error) => error instanceof ApiError && error.code === "country_denied";

/** @type {(error: unknown) => Promise<never>} */
let onCountryDenied = (error) => Promise.reject(error);

/** @param {typeof onCountryDenied} handler takes over a sign-in that is refused for the player's country */
export function whenCountryDenied(handler) {
  onCountryDenied = handler;
}

/**
 * Trades the launch link in the address bar for a session.
 * @param {string} gameMode
 */
export async function redeemLaunchLink(gameMode) {
  // The link may be another player's, so the earlier launch goes even if this one fails.
  leaveLaunch();
  const link = new URLSearchParams(location.search);
  const [operator, authToken, currency] = ["operator", "authToken", "currency"].map((name) => link.get(name));
  const body = { operator, auth_token: authToken, currency, game_mode: gameMode };
  const { data: token, user, returnUrl, depositUrl, inviteUrl } = await request("/api/auth", { body }).catch((error) => {
    if (isCountryDenied(error)) updateCasinoTab({ returnUrl: error.values?.returnUrl });
    throw error;
  });
  updateCasinoTab({ returnUrl });
  // The link is a credential.
  changeAddress({ operator: null, authToken: null, currency: null });
  return remember({ token, user, launched: true, returnUrl, depositUrl, inviteUrl });
}

/**
 * @param {Session} session
 * @param {string} currency
 * @returns {Promise<Session>}
 */
export async function inCurrency(session, currency) {
  return { ...session, ...(await api("/api/auth/currency", { token: session.token, body: { currency } })) };
}

/**
 * @param {Session} session
 * @returns {Promise<Holding[]>} the one last played first
 */
export const holdingsOf = ({ token }) => api("/api/user/balances", { token });

/**
 * The currency last played, or for a player who has never staked, one in which they have real money.
 * @param {Session} session
 */
async function inLastCurrency(session) {
  const holdings = await holdingsOf(session);
  const last = holdings.find((held) => held.lastPlayedAt || (held.currency !== DEMO && !isZero(held.balance)));
  return last && last.currency !== session.user.currency ? inCurrency(session, last.currency) : session;
}

/**
 * @param {"guest" | "login" | "register" | "password-reset"} route
 * @param {object} [fields]
 */
export async function signIn(route, fields) {
  const currency = askedCurrency();
  // A guest who registers becomes the account.
  const token = route === "register" ? storedSession()?.token : undefined;
  /** @type {Session} */
  const session = await api(`/api/auth/${route}`, { token, body: { ...fields, currency } }).catch((error) =>
    isCountryDenied(error) ? onCountryDenied(error) : Promise.reject(error),
  );
  const isReturning = !currency && (route === "login" || route === "password-reset");
  // The last currency may have been turned off since, which must not keep the player out.
  return remember(isReturning ? await inLastCurrency(session).catch(() => session) : session);
}

/** @param {Session} session */
export async function signOut(session) {
  await api("/api/auth/logout", { method: "POST", token: session.token }).catch((error) => {
    if (!isUnauthorized(error)) throw error;
  });
  forgetSession(session);
}
