// Measures one Mines player's latency while another address floods: node tests/deployment/flood.js
// It starts its own server ($CROUPIER_BIN) on loopback, with the default limits and then with none.
// The cases take turns, and each figure is the median of the passes. It needs Linux.
// An argument is a pattern, and runs only the cases that match it, with the default limits.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { io } from "socket.io-client";
import WebSocket from "ws";
import { startServer } from "../clients/server.js";

const CONNECTIONS = 64;
const BURST = 16;
/** Long enough for the flood to spend what its address had saved up. */
const WARM_UP_MS = 10_000;
const MEASURE_MS = 6000;
const PASSES = 3;
const CROWD_PAUSE_MS = 66;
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
  /** The control: the same writes, at just under the address's rate, and so never refused. */
  "honest crowd": async (url, token) => {
    const socket = io(url, { transports: ["websocket"], auth: { token }, forceNew: true, extraHeaders: { "x-forwarded-for": FLOODER } });
    await sleep(Math.random() * CROWD_PAUSE_MS);
    setInterval(() => socket.emit("gameService", { action: "set-user-seed", payload: { userSeed: "crowd" } }, () => {}), CROWD_PAUSE_MS);
  },
};

function cpuMs(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11);
  return 10 * (Number(user) + Number(system));
}

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** The latencies of a player who makes 50 moves a second, and the server's share of one core meanwhile. */
async function play(server) {
  const socket = io(server.url, { transports: ["websocket"], auth: { token: await server.guest() }, forceNew: true });
  await sleep(WARM_UP_MS);
  const latencies = [];
  const cpuBefore = cpuMs(server.pid);
  for (let open = false, end = Date.now() + MEASURE_MS; Date.now() < end; await sleep(20)) {
    const move = open ? { action: "step", payload: { cellPosition: 1 } } : { action: "play", payload: { amount: 1, value: { minesCount: 24 } } };
    const sent = performance.now();
    const round = await socket.emitWithAck("gameService", move);
    latencies.push(performance.now() - sent);
    if (round.error) throw new Error(round.error);
    open = !round.isFinished;
  }
  socket.close();
  return { p50: percentile(latencies, 0.5), p99: percentile(latencies, 0.99), cpu: (100 * (cpuMs(server.pid) - cpuBefore)) / MEASURE_MS };
}

async function measure(flood, limits) {
  let stop;
  const environment = { CROUPIER_PROXY__TRUSTED: "127.0.0.1", CROUPIER_LIMITS__RATE_LIMITING: `${limits}` };
  const server = await startServer({ after: (end) => (stop = end) }, environment);
  const tokens = await Promise.all(Array.from({ length: CONNECTIONS }, server.guest));
  const flooder = fork(import.meta.filename);
  flooder.send({ flood, url: server.url, tokens });
  try {
    return await play(server);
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
  const cases = Object.keys(FLOODS)
    .flatMap((flood) => [true, false].map((limits) => ({ flood, limits, passes: [] })))
    .filter(({ flood, limits }) => limits || flood.match(/^(HTTP|Mines)/))
    .filter(({ flood, limits }) => !process.argv[2] || (limits && flood.match(process.argv[2])));
  for (let pass = 0; pass < PASSES; pass++) for (const { flood, limits, passes } of cases) passes.push(await measure(flood, limits));
  for (const { flood, limits, passes } of cases) {
    const [p50, p99, cpu] = ["p50", "p99", "cpu"].map((name) => percentile(passes.map((pass) => pass[name]), 0.5).toFixed(1));
    console.log(`${flood.padEnd(16)} limits ${limits ? "on " : "off"}  p50 ${p50} ms  p99 ${p99} ms  server CPU ${cpu}%`);
  }
}
