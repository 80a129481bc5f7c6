// Fetches every page and plays each game to its end: node tests/deployment/play.js URL
// The server needs guests and short colour periods.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { io } from "socket.io-client";
import { nextEvent, openSocket } from "../clients/server.js";

const [, , url] = process.argv;
setTimeout(() => assert.fail("the games did not end"), 120_000).unref();

async function post(path, token, body) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return (await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

const guest = async () => (await post("/api/auth/guest")).data.token;

async function pages() {
  // The layout is served only as a part of each page.
  const isServed = (name) => statSync(`static/${name}`).isFile() && name !== "shell/layout.html";
  const files = readdirSync("static", { recursive: true }).filter(isServed);
  for (const name of files) {
    const reply = await fetch(`${url}/${name.replace(/^games\/(\w+)\/index\.html$|^index\.html$|\.html$/, "$1")}`);
    const body = Buffer.from(await reply.arrayBuffer());
    const isBuilt = name.endsWith(".html") || name.startsWith("text/");
    assert.ok(isBuilt ? reply.ok : body.equals(readFileSync(`static/${name}`)), `${name}: ${reply.status}`);
  }
  return `${files.length} files of the pages`;
}

async function mines(...transports) {
  const socket = io(url, { transports, query: { token: await guest() }, forceNew: true, reconnection: false });
  if (transports.length > 1) await nextEvent(socket.io.engine, "upgrade");
  const call = (action, payload) => socket.emitWithAck("gameService", { action, payload });
  assert.equal((await call("play", { amount: 1, value: { minesCount: 3 } })).status, "in-game");
  let round = await call("step", { cellPosition: 13 });
  if (!round.isFinished) round = await call("payout");
  assert.equal(round.winAmount, round.minesCells.includes(13) ? "0.00" : "1.07");
  socket.close();
  return `Mines over ${transports.join(" and then ")}: ${round.status}`;
}

async function color() {
  const token = await guest();
  const feed = await openSocket(`${url}/ws/color?token=${token}`);
  do await feed.until("PERIOD_STARTED");
  while (!(await post("/api/game/bet", token, { color: "green", amount: 10 })).success);
  const { bet } = await feed.until("BET_SETTLED");
  assert.match(bet.status, /^(won|lost)$/);
  feed.close();
  return `colour: ${bet.status}`;
}

/** Buys what it can and sells when it must. Resolves to GAME_ENDED. */
async function playSeat(seat, playerId) {
  for (;;) {
    const message = await seat.next();
    const opensMyTurn = ["GAME_STARTED", "NEXT_TURN"].includes(message.type) && message.currentPlayer.id === playerId;
    if (opensMyTurn) seat.send({ type: "ROLL_DICE" });
    if (message.type === "BUY_OR_PASS") seat.send({ type: message.playerMoney > message.block.price * 1.01 ? "BUY_PROPERTY" : "PASS_PROPERTY" });
    if (message.type === "INSUFFICIENT_FUNDS") seat.send({ type: "SELL_PROPERTY", blockName: message.ownedProperties[0] });
    if (message.type === "GAME_ENDED") return message;
    assert.notEqual(message.type, "ERROR", message.message);
  }
}

async function monopoly() {
  const [ann, bob] = [await openSocket(`${url}/`), await openSocket(`${url}/`)];
  ann.send({ type: "CREATE_GAME", playerId: "ann", token: await guest(), stakeAmount: 10 });
  const { gameId } = await ann.until("GAME_CREATED");
  bob.send({ type: "JOIN_GAME", gameId, playerId: "bob", token: await guest(), stakeAmount: 10 });
  await bob.until("PLAYER_JOINED");
  ann.send({ type: "START_GAME" });
  const [{ reason, payouts }] = await Promise.all([playSeat(ann, "ann"), playSeat(bob, "bob")]);
  assert.ok(payouts.some(({ amount }) => amount === "20.00"));
  return `Monopoly for stakes: ${reason}`;
}

const checks = [pages(), mines("websocket"), mines("polling"), mines("polling", "websocket"), color(), monopoly()];
for (const outcome of await Promise.all(checks)) console.log(`ok  ${outcome}`);
