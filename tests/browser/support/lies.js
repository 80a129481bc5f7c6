// A server that lies: the real one, with its messages rewritten on the way.

import { commitmentOf } from "../../../static/shared/sha256.js";

/** A seed with its true hash, so that only a page that remembers the earlier hash can tell. */
export const OTHER_SEED = { serverSeed: "another seed", hashedServerSeed: commitmentOf("another seed") };

/** `rewrite` gets the text of each message from the server. */
export const rewriteSocket = (page, url, rewrite) =>
  page.routeWebSocket(url, (socket) => socket.connectToServer().onMessage((text) => socket.send(rewrite(text))));
