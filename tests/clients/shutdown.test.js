// A planned restart, as players of all three games meet it. The server exits with 0 only if it beat its own deadline.
import assert from "node:assert/strict";
import { test } from "node:test";
import { io } from "socket.io-client";
import { nextEvent, openSocket, startServer } from "./server.js";

const GOING_AWAY = 1001;

for (const signal of ["SIGTERM", "SIGINT"]) {
  test(`${signal} closes every kind of socket, and the players come back to their games`, async (t) => {
    const server = await startServer(t);
    const players = [];
    for (const transports of [["websocket"], ["polling"], ["polling", "websocket"]]) {
      const options = { transports, auth: { token: await server.guest() }, reconnectionDelay: 50, reconnectionDelayMax: 200 };
      const socket = io(server.url, { forceNew: true, ...options });
      t.after(() => socket.close());
      const call = (action, payload) => socket.emitWithAck("gameService", { action, payload });
      players.push({ socket, call, round: await call("play", { amount: 1, value: { minesCount: 3 } }) });
    }
    const feed = await openSocket(`${server.url}/ws/color`);
    const seat = await openSocket(`${server.url}/`);
    seat.send({ type: "CREATE_GAME", playerId: "ann", token: await server.guest(), stakeAmount: 5 });
    const { gameId, seatToken } = await seat.until("SEAT");

    const back = Promise.all(players.map(({ socket }) => nextEvent(socket, "myData")));
    assert.equal(await server.stop(signal), 0);
    assert.deepEqual([await feed.closed, await seat.closed], [GOING_AWAY, GOING_AWAY]);
    await server.start();

    await back;
    for (const { call, round } of players) {
      assert.equal(round.status, "in-game");
      assert.deepEqual(await call("get-game-state"), round);
    }
    const again = await openSocket(`${server.url}/`);
    again.send({ type: "REJOIN_GAME", gameId, seatToken });
    assert.equal((await again.until("GAME_STATE")).playerId, "ann");
    again.close();
  });
}
