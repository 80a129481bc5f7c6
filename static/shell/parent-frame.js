// Messages to and from the casino's page, when it frames ours. Both ways, only with `web.allowed_origins`.

import { servedSite } from "../shared/site.js";

/** @typedef {"ready" | "balance" | "round-started" | "round-ended" | "deposit" | "exit"} Outgoing */

const allowed = window.parent === window ? [] : servedSite.allowedOrigins.filter((origin) => origin !== "*");
/** Where the browser does not name the parent, each allowed origin is addressed, and it delivers only to the right one. */
const parentOrigin = location.ancestorOrigins?.[0];
const targets = parentOrigin && parentOrigin !== "null" ? allowed.filter((origin) => origin === parentOrigin) : allowed;

export const hasParent = targets.length > 0;

/**
 * @param {Outgoing} type
 * @param {Record<string, string | null>} [details]
 */
export function tellParent(type, details) {
  for (const origin of targets) window.parent.postMessage({ source: "croupier", type, ...details }, origin);
}

/**
 * @param {"refresh-balance" | "mute"} type
 * @param {(message: Record<string, unknown>) => void} listener
 */
export function obeyParent(type, listener) {
  addEventListener("message", ({ source, origin, data }) => {
    if (source === window.parent && targets.includes(origin) && data?.type === type) listener(data);
  });
}
