// The REST client.

import { parseJson } from "./json.js";
import { t } from "./text.js";

const TIMEOUT_MS = 15_000;

export class ApiError extends Error {
  /**
   * @param {string} message the server's own, in English, if it gave one
   * @param {number} status the HTTP status, or 0 when no reply came
   * @param {any} [reply] the body, when it was JSON
   */
  constructor(message, status, reply) {
    super(message);
    this.status = status;
    this.reply = reply;
    /** @type {string | undefined} */
    this.code = reply?.code;
    /** @type {import("./refusal-words.js").RefusalValues | undefined} */
    this.values = reply?.values;
  }
}

/** @typedef {{method?: string, body?: unknown, token?: string, headers?: Record<string, string>, keepalive?: boolean}} RequestOptions */

/**
 * Resolves to the whole reply. The method is POST when there is a body, else GET.
 * @param {string} path
 * @param {RequestOptions} [options]
 * @returns {Promise<any>}
 */
export async function request(path, { method, body, token, headers, keepalive } = {}) {
  // `AbortSignal.timeout` is missing from phones that are a few years old.
  const timeout = new AbortController();
  // Outside the `try`, since `fetch` rejects a badly made request just as it does a lost connection.
  const prepared = new Request(path, {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: {
      ...(body !== undefined && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: JSON.stringify(body),
    keepalive,
    signal: timeout.signal,
  });
  const answer = fetch(prepared);
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  let response, text;
  try {
    response = await answer;
    text = await response.text();
  } catch {
    throw new ApiError(t("error.unreachable"), 0);
  } finally {
    clearTimeout(timer);
  }
  let reply;
  try {
    reply = parseJson(text);
  } catch {
    throw new ApiError(t("error.badAnswer", { status: response.status }), response.status);
  }
  if (!response.ok) throw new ApiError(reply?.message ?? t("error.refused"), response.status, reply);
  return reply;
}

/**
 * Resolves to the reply's `data`.
 * @param {string} path
 * @param {RequestOptions} [options]
 * @returns {Promise<any>}
 */
export const api = async (path, options) => (await request(path, options)).data;

/**
 * Whether the same request might succeed a moment later.
 * @param {unknown} error
 */
export const isTransient = (error) => error instanceof ApiError && (error.status === 0 || error.status >= 500);

/** @param {unknown} error */
export const isUnauthorized = (error) => error instanceof ApiError && error.status === 401;
