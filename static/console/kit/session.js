// The member of staff who is logged in, and their requests. The token lives as long as the tab.

import { api, ApiError } from "../../shared/api.js";
import { h } from "../../shared/dom.js";
import { tabStore } from "../../shared/storage.js";

/** @typedef {"view" | "review" | "pay" | "assist" | "configure" | "manageStaff"} Permission */
/** @typedef {{name: string, role: string, permissions: Permission[], hasTotp: boolean, idleMinutes: number}} Me */

const TOKEN_KEY = "staffToken";

export const session = {
  /** @type {Me | null} */
  me: null,
  /** Called when the server no longer knows the session. */
  onEnd: () => {},
  /** Called when the role has turned out not to allow something that was offered. */
  onForbidden: () => {},
};

/** @returns {string | undefined} */
export const token = () => tabStore.get(TOKEN_KEY) ?? undefined;

/** @param {{token: string, me: Me} | null} opened */
export function setSession(opened) {
  tabStore.set(TOKEN_KEY, opened?.token ?? null);
  session.me = opened?.me ?? null;
}

/** @param {Permission} permission */
export const may = (permission) => session.me?.permissions.includes(permission) ?? false;

/**
 * A browser would resolve an id that is `.` or `..` away. The server reads `=.` and `=..` as those.
 * @param {string} path
 */
const escapeDots = (path) => path.replace(/\/(\.\.?)(?=[/?]|$)/g, "/=$1");

/**
 * Resolves to the reply's `data`.
 * @param {string} path under /api/admin/, unless it begins with a slash
 * @param {{method?: string, body?: unknown, background?: boolean}} [options] a background request, which nobody
 *   asked for, does not keep the session alive
 * @returns {Promise<any>}
 */
export async function admin(path, { background, ...options } = {}) {
  const sent = token();
  try {
    const headers = background ? { "X-Background": "1" } : undefined;
    return await api(path.startsWith("/") ? path : `/api/admin/${escapeDots(path)}`, {
      ...options,
      token: sent,
      headers,
    });
  } catch (error) {
    if (error instanceof ApiError && error.status === 401 && sent && sent === token()) session.onEnd();
    if (error instanceof ApiError && error.status === 403 && !background) session.onForbidden();
    throw error;
  }
}

/**
 * Only the server's own refusal proves that a request did nothing. A proxy's error does not.
 * @param {unknown} error
 * @returns {error is ApiError}
 */
export const isRefusal = (error) => error instanceof ApiError && error.status < 500 && error.reply?.success === false;

/**
 * Saves a report under the name that the server gives it.
 * @param {string} path under /api/admin/
 */
export async function download(path) {
  const response = await fetch(`/api/admin/${escapeDots(path)}`, { headers: { Authorization: `Bearer ${token()}` } });
  if (response.status === 401) session.onEnd();
  if (!response.ok) throw new Error((await response.json()).message);
  const name = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1];
  const file = await response.blob().catch(() => {
    throw new Error("The download broke off, so nothing was saved. Try again.");
  });
  const href = URL.createObjectURL(file);
  h("a", { href, download: name ?? true }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
