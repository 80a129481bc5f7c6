// A TCP proxy on loopback that behaves as one slow link, which all of its connections share.

import { once } from "node:events";
import { connect, createServer } from "node:net";

const PACKET_BYTES = 1460;

/**
 * @param {number} port where the server listens
 * @param {{roundTripMs: number, bitsPerSecond: number, handshakeMs: number}} link
 */
export async function slowLink(port, { roundTripMs, bitsPerSecond, handshakeMs }) {
  const sockets = new Set();
  const busyUntil = { up: 0, down: 0 };
  /** Each request, WebSockets included, with when it left the browser; and the bytes that came back. */
  const seen = { requests: /** @type {{path: string, sentAt: number}[]} */ ([]), bytes: 0 };

  /**
   * @param {import("node:net").Socket} from
   * @param {import("node:net").Socket} to
   * @param {"up" | "down"} way
   * @param {number} opensAt
   */
  function carry(from, to, way, opensAt) {
    // Chained, since two timers may fire out of order.
    let queue = Promise.resolve();
    const at = (time, action) => {
      queue = queue.then(() => new Promise((resolve) => setTimeout(resolve, time - performance.now()))).then(action);
    };
    from.on("data", (chunk) => {
      for (let start = 0; start < chunk.length; start += PACKET_BYTES) {
        const packet = chunk.subarray(start, start + PACKET_BYTES);
        busyUntil[way] = Math.max(busyUntil[way], performance.now()) + (packet.length * 8000) / bitsPerSecond;
        at(Math.max(busyUntil[way], opensAt) + roundTripMs / 2, () => to.write(packet));
      }
    });
    from.on("error", () => to.destroy());
    from.on("close", () => at(0, () => to.end()));
    sockets.add(from.setNoDelay());
  }

  const proxy = createServer((browser) => {
    const server = connect(port, "127.0.0.1");
    carry(browser, server, "up", performance.now() + handshakeMs);
    carry(server, browser, "down", 0);
    browser.on("data", (chunk) => {
      const path = /^[A-Z]+ ([^?\s]+)\S* HTTP\/1\.1/.exec(chunk)?.[1];
      if (path) seen.requests.push({ path, sentAt: performance.now() });
    });
    server.on("data", (chunk) => (seen.bytes += chunk.length));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  /** Drops every connection, as the time between two visits does, and gives what has passed since the last call. */
  function hangUp() {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
    const passed = { ...seen };
    Object.assign(seen, { requests: [], bytes: 0 });
    return passed;
  }

  return { port: proxy.address().port, hangUp, close: () => proxy.close() };
}
