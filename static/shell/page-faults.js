// Errors in our own code, which would otherwise leave "Loading…" or "Reconnecting…" on the screen for ever.

import { ApiError } from "../shared/api.js";

/**
 * Extensions and in-app browsers run scripts in the page too.
 * @param {string | undefined} trace
 */
const isOurs = (trace) => Boolean(trace?.split(location.origin)[1]?.match(/^[\w/-]+\.js\b/));

/** @param {() => void} listener */
export function onPageFault(listener) {
  addEventListener("error", ({ filename }) => isOurs(filename) && listener());
  addEventListener("unhandledrejection", ({ reason }) => {
    const isRefusal = reason instanceof ApiError || typeof reason?.code === "string";
    if (!isRefusal && isOurs(reason?.stack)) listener();
  });
}
