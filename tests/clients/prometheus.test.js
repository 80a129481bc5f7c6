// The metrics and the example alerts, as Prometheus's own checker sees them. It needs `promtool` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { io } from "socket.io-client";
import { nextEvent, startServer } from "./server.js";

const KEY = "the operator key of this test";
/** It is never called, since the round is in DEMO, but it brings the metrics of its calls. */
const WALLET = { CROUPIER_WALLET__CALLBACK_URL: "http://127.0.0.1:1/", CROUPIER_WALLET__CALLBACK_SECRET: "unused" };

test("promtool accepts /metrics, with a round played", async (t) => {
  const server = await startServer(t, { CROUPIER_OPERATOR__KEY: KEY, ...WALLET });
  const socket = io(server.url, { query: { token: await server.guest() }, transports: ["websocket"] });
  await nextEvent(socket, "connect");
  const call = (action, payload) => socket.emitWithAck("gameService", { action, payload });
  // With one safe cell, the first step ends the round either way.
  await call("play", { gameType: "platform-mines", amount: "1", currency: "DEMO", value: { minesCount: 24 } });
  await call("step", { cellPosition: 1 });
  socket.close();

  const send = (path, key, options) => fetch(server.url + path, { headers: { Authorization: `Bearer ${key}` }, ...options });
  const body = JSON.stringify({ name: "prometheus", scopes: ["metrics"] });
  const { data } = await (await send("/api/admin/keys", KEY, { method: "POST", body })).json();
  const input = await (await send("/metrics", data.key)).text();
  assert.match(input, /^croupier_rounds_total\{game="mines",currency="DEMO"\} 1$/m);
  assert.match(input, /^croupier_wallet_calls_total\{action="bet",outcome="ok"\} 0$/m);
  assert.match(input, /^croupier_disk_free_bytes\{folder="backups"\} [1-9]/m);
  execFileSync("promtool", ["check", "metrics"], { input });
});

test("promtool accepts the example alert rules", () => {
  assert.match(execFileSync("promtool", ["check", "rules", "deploy/alerts.yml"], { encoding: "utf8" }), /SUCCESS/);
});

test("the alerts on the wallet, the disk and the version fire for a server in trouble, and for no other", () => {
  assert.match(execFileSync("promtool", ["test", "rules", "tests/clients/alerts.test.yml"], { encoding: "utf8" }), /SUCCESS/);
});
