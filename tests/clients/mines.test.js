// Mines, played with the official socket.io-client.
import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import { test } from "node:test";
import { io } from "socket.io-client";
import { nextEvent, startServer } from "./server.js";

const OPENING = ["onBalanceChange", "betsConfig", "betsRanges", "myData"];

function connect(t, server, options) {
  const socket = io(server.url, { forceNew: true, reconnectionDelay: 50, reconnectionDelayMax: 200, ...options });
  t.after(() => socket.close());
  const pushes = [];
  socket.onAny((event, body) => pushes.push([event, body]));
  return { socket, pushes, call: (action, payload) => socket.emitWithAck("gameService", { action, payload }) };
}

const play = (call, minesCount) =>
  call("play", { gameType: "platform-mines", amount: 1, currency: "DEMO", value: { minesCount }, bonusId: null });

/** The verifier that docs/fairness.md describes, sharing no code with the server. */
function mines({ serverSeed, userSeed, nonce }, count) {
  const words = (function* () {
    for (let block = 0; ; block++) {
      const digest = createHmac("sha256", serverSeed).update(`${userSeed}:${nonce}:${block}`).digest();
      for (let at = 0; at < 32; at += 4) yield digest.readUInt32BE(at);
    }
  })();
  const below = (n) => {
    const product = words.next().value * n;
    return product % 2 ** 32 < 2 ** 32 % n ? below(n) : Math.floor(product / 2 ** 32);
  };
  const left = Array.from({ length: 25 }, (_, index) => index + 1);
  return Array.from({ length: count }, () => left.splice(below(left.length), 1)[0]);
}

const WAYS = {
  "websocket, with the token in the query": (token) => ({ transports: ["websocket"], query: { gameMode: "platform-mines", token } }),
  "polling, with the token in auth": (token) => ({ transports: ["polling"], auth: { token } }),
  "polling that upgrades": (token) => ({ auth: { token } }),
};

for (const [way, options] of Object.entries(WAYS)) {
  test(`wins and loses over ${way}`, async (t) => {
    const server = await startServer(t, { CROUPIER_LIMITS__RATE_LIMITING: "false" });
    const { socket, pushes, call } = connect(t, server, options(await server.guest()));
    const upgraded = way.includes("upgrades") && nextEvent(socket.io.engine, "upgrade");
    assert.deepEqual(await call("get-game-state"), { status: "none" });
    assert.deepEqual(pushes.map(([event]) => event), OPENING);
    await upgraded;

    let cents = 1_000_000;
    const endings = [];
    while (!endings.includes("win") || !endings.includes("lose")) {
      const { hashedServerSeed } = await call("get-game-seeds");
      assert.equal((await play(call, 10)).winAmount, "0");
      let state = await call("step", { cellPosition: 13 });
      if (!state.isFinished) state = await call("payout");
      assert.equal(createHash("sha256").update(state.fairness.serverSeed).digest("hex"), hashedServerSeed);
      assert.deepEqual(state.minesCells, mines(state.fairness, 10));
      assert.equal(state.winAmount, state.minesCells.includes(13) ? "0.00" : "1.58");
      cents += state.isWin ? 58 : -100;
      endings.unshift(state.status);
    }
    assert.deepEqual((await call("get-game-history", { limit: 200 })).map((row) => row.status), endings);
    assert.deepEqual(pushes.at(-1), ["onBalanceChange", { currency: "DEMO", balance: (cents / 100).toFixed(2) }]);
    assert.match((await call("step", { cellPosition: 26 })).error, /cellPosition/);
    assert.match((await socket.emitWithAck("gameService", Buffer.from("bytes"))).error, /Invalid request/);
  });

  test(`comes back by itself after kill -9, over ${way}`, async (t) => {
    const server = await startServer(t);
    const { socket, call } = connect(t, server, options(await server.guest()));
    const open = await play(call, 3);
    const back = nextEvent(socket, "myData");
    await server.stop();
    await server.start();
    await back;
    assert.deepEqual(await call("get-game-state"), open);
  });

  test(`a bad token gets connect_error and no pushes, over ${way}`, async (t) => {
    const { socket, pushes } = connect(t, await startServer(t), options("nonsense"));
    assert.match((await nextEvent(socket, "connect_error")).message, /token is invalid/);
    assert.deepEqual(pushes, []);
  });
}
