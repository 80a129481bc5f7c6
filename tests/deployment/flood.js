// Measures one Mines player's latency while another address floods: node tests/deployment/flood.js
// It starts its own server ($CROUPIER_BIN) on loopback, with the default limits and then with none.
import { fork } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { io } from "socket.io-client";
import WebSocket from "ws";
import { startServer } from "../clients/server.js";

const CONNECTIONS = 64;
const BURST = 16;
/** Long enough for the flood to spend what its address had saved up. */
const WARM_UP_MS = 10_000;
const MEASURE_MS = 5000;
const FLOODER = "192.0.2.1";

/** Each keeps its connection full, ignores refusals, and comes back at once when it is cut. */
const FLOODS = {
  "no flood": () => {},
  "HTTP requests": function flood(url, token) {
    const request = `GET /api/user/transactions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${token}\r\nX-Forwarded-For: ${FLOODER}\r\n\r\n`;
    const socket = connect(new URL(url).port, "127.0.0.1", () => socket.write(request.repeat(BURST)));
    socket.on("data", (replies) => socket.write(request.repeat(`${replies}`.split("HTTP/1.1 ").length - 1)));
    socket.on("error", () => {}).on("close", () => flood(url, token));
  },
  "Mines messages": function flood(url, token) {
    const address = `${url.replace("http", "ws")}/socket.io/?EIO=4&transport=websocket&token=${token}`;
    const socket = new WebSocket(address, { headers: { "x-forwarded-for": FLOODER } });
    const call = () => socket.send('421["gameService",{"action":"set-user-seed","payload":{"userSeed":"flood"}}]');
    socket.on("message", (data) => {
      const text = `${data}`;
      if (text.startsWith("0")) socket.send("40");
      if (text.startsWith("40")) Array.from({ length: BURST }, call);
      if (text.startsWith("43")) call();
    });
    socket.on("error", () => {}).on("close", () => flood(url, token));
  },
};

/** Sorted latencies of a player who makes 50 moves a second. */
async function play(server) {
  const socket = io(server.url, { transports: ["websocket"], auth: { token: await server.guest() }, forceNew: true });
  await sleep(WARM_UP_MS);
  const latencies = [];
  for (let open = false, end = Date.now() + MEASURE_MS; Date.now() < end; await sleep(20)) {
    const move = open ? { action: "step", payload: { cellPosition: 1 } } : { action: "play", payload: { amount: 1, value: { minesCount: 24 } } };
    const sent = performance.now();
    const round = await socket.emitWithAck("gameService", move);
    latencies.push(performance.now() - sent);
    if (round.error) throw new Error(round.error);
    open = !round.isFinished;
  }
  socket.close();
  return latencies.sort((a, b) => a - b);
}

async function measure(flood, limits) {
  let stop;
  const environment = { CROUPIER_PROXY__TRUSTED: "127.0.0.1", CROUPIER_LIMITS__RATE_LIMITING: `${limits}` };
  const server = await startServer({ after: (end) => (stop = end) }, environment);
  const tokens = await Promise.all(Array.from({ length: CONNECTIONS }, server.guest));
  const flooder = fork(import.meta.filename);
  flooder.send({ flood, url: server.url, tokens });
  try {
    const latencies = await play(server);
    const at = (share) => latencies[Math.ceil(latencies.length * share) - 1].toFixed(1);
    console.log(`${flood.padEnd(16)} limits ${limits ? "on " : "off"}  p50 ${at(0.5)} ms  p99 ${at(0.99)} ms`);
  } finally {
    flooder.kill();
    await stop();
  }
}

if (process.send) {
  const [{ flood, url, tokens }] = await once(process, "message");
  process.on("disconnect", process.exit);
  for (const token of tokens) FLOODS[flood](url, token);
} else {
  for (const flood of Object.keys(FLOODS)) for (const limits of [true, false]) await measure(flood, limits);
}
