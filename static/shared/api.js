// The REST client.

import { parseJson } from "./json.js";

const TIMEOUT_MS = 15_000;

export class ApiError extends Error {
  /**
   * @param {string} message fit to show to a person
   * @param {number} status the HTTP status, or 0 when no reply came
   * @param {any} [reply] the body, when it was JSON
   */
  constructor(message, status, reply) {
    super(message);
    this.status = status;
    this.reply = reply;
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
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  let response, text;
  try {
    response = await fetch(path, {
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
    text = await response.text();
  } catch {
    throw new ApiError("The server cannot be reached. Check your connection and try again.", 0);
  } finally {
    clearTimeout(timer);
  }
  let reply;
  try {
    reply = parseJson(text);
  } catch {
    throw new ApiError(
      `The server is not answering properly (HTTP ${response.status}). Try again shortly.`,
      response.status,
    );
  }
  if (!response.ok)
    throw new ApiError(reply?.message ?? `The server refused (HTTP ${response.status}).`, response.status, reply);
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
