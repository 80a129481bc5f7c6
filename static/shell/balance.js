// The balance, for a page whose game has no feed of it.

import { api, isUnauthorized } from "../shared/api.js";
import { parseJson } from "../shared/json.js";
import { LiveSocket } from "../shared/live-socket.js";

const SESSION_ENDED = 1008;
/** A page that ended its own session, as by logging out, is gone by then. */
const END_NOTICE_MS = 1500;

/** @param {import("./shell.js").Shell} shell */
export function followBalance(shell) {
  const token = shell.session?.token;
  if (!token) return;
  const end = () => {
    feed.close();
    // A seat outlives the token that paid for it, and must not be covered.
    setTimeout(() => shell.runningTurn() ?? shell.sessionEnded(), END_NOTICE_MS);
  };
  const feed = new LiveSocket("/ws/balance", {
    protocols: ["bearer", token],
    onText: (text) => shell.setBalance(parseJson(text)),
    onDown(code) {
      if (code === SESSION_ENDED) return end();
      // A browser does not say why a WebSocket was refused; this finds out whether it was the token.
      if (navigator.onLine) api("/api/user/profile", { token }).catch((error) => isUnauthorized(error) && end());
    },
  });
}
