// A casino as small as one can be: one player, a page, launch links and a wallet. See ../integration.md.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { toCents, toText, Wallet } from "./wallet.js";

const {
  PORT = "3000",
  CROUPIER_URL = "http://127.0.0.1:8080",
  CASINO_KEY,
  CROUPIER_WALLET__CALLBACK_SECRET: CALLBACK_SECRET,
} = process.env;
if (!CASINO_KEY) throw new Error("Set CASINO_KEY to a key of Croupier's with the scopes launch and cashier.");

const MAX_BODY_BYTES = 16_384;
const PAGE = readFileSync(new URL("page.html", import.meta.url), "utf8");
/** A real casino knows this from its own login. */
const player = { playerId: "alice", currency: "USD" };
const wallet = new Wallet({ [player.playerId]: toCents("100.00") });

/**
 * Calls Croupier's operator API.
 * @param {string} route
 * @param {object} [body]
 */
async function croupier(route, body) {
  const response = await fetch(`${CROUPIER_URL}/api/operator/${route}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${CASINO_KEY}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const { success, data, message } = await response.json();
  if (!success) throw Object.assign(new Error(message), { status: response.status });
  return data;
}

/**
 * Moves money to Croupier's wallet, or back from it. A transfer whose fate is unknown is sent again with the
 * same id, which Croupier books once.
 * @param {"deposit" | "withdrawal"} type
 * @param {bigint} cents
 */
async function transfer(type, cents) {
  if (cents === 0n) return;
  const order = { id: randomUUID(), ...player, type, amount: toText(cents) };
  // Money leaves one side before it reaches the other, so that it can never be spent on both.
  if (type === "deposit") wallet.add(player.playerId, -cents);
  for (;;) {
    const error = await croupier("transfers", order).then(
      () => null,
      (failure) => failure,
    );
    const refused = error?.status < 500;
    if (error && !refused) {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      continue;
    }
    if (type === (refused ? "deposit" : "withdrawal")) wallet.add(player.playerId, cents);
    if (refused) throw error;
    return;
  }
}

/**
 * @param {string} game
 * @returns {Promise<string>} where to send the player
 */
async function launch(game) {
  const { url, authToken } = await croupier("launch", { ...player, game, nickname: "Alice", returnUrl: home() });
  if (CALLBACK_SECRET) wallet.openSession(authToken, player.playerId);
  else await transfer("deposit", wallet.balance(player.playerId));
  return url;
}

async function collect() {
  const { balances } = await croupier(`players/${player.playerId}`);
  await transfer("withdrawal", toCents(balances[player.currency]));
}

/** @param {import("node:http").IncomingMessage} request */
async function readBody(request) {
  let body = Buffer.alloc(0);
  for await (const chunk of request) {
    body = Buffer.concat([body, chunk]);
    if (body.length > MAX_BODY_BYTES) throw new Error("The body is too large");
  }
  return body;
}

/**
 * @param {import("node:http").IncomingMessage} request
 * @param {import("node:http").ServerResponse} response
 */
async function route(request, response) {
  const [, game] = /^\/play\/(\w+)$/.exec(request.url ?? "") ?? [];
  if (request.method === "GET" && request.url === "/") {
    const page = PAGE.replace("{{balance}}", toText(wallet.balance(player.playerId)));
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store" });
    response.end(page.replace("{{transfers}}", CALLBACK_SECRET ? "hidden" : ""));
  } else if (request.method === "POST" && game) {
    response.writeHead(303, { Location: await launch(game) }).end();
  } else if (request.method === "POST" && request.url === "/collect") {
    await collect();
    response.writeHead(303, { Location: "/" }).end();
  } else if (request.method === "POST" && request.url === "/wallet" && CALLBACK_SECRET) {
    const reply = wallet.answer(await readBody(request), String(request.headers["x-request-sign"]), CALLBACK_SECRET);
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(reply));
  } else {
    response.writeHead(404).end();
  }
}

const server = createServer((request, response) =>
  route(request, response).catch((error) => response.writeHead(500, { "Content-Type": "text/plain" }).end(error.message)),
);
const home = () => `http://127.0.0.1:${PORT}/`;
server.listen(Number(PORT), "127.0.0.1", () => console.log(`The example casino is at ${home()}`));
