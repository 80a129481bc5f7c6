// A casino as small as one can be: two players, a page, launch links and a wallet. See ../integration.md.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { toCents, toText, Wallet } from "./wallet.js";

const {
  PORT = "3000",
  CROUPIER_URL = "http://127.0.0.1:8080",
  CASINO_KEY,
  TEST_TOKEN,
  CROUPIER_WALLET__CALLBACK_SECRET: CALLBACK_SECRET,
} = process.env;
if (!CASINO_KEY) throw new Error("Set CASINO_KEY to a key of Croupier's with the scopes launch and cashier.");

const MAX_BODY_BYTES = 16_384;
const HOME = `http://127.0.0.1:${PORT}/`;
const FILES = { "/": ["page.html", "text/html"], "/page.js": ["page.js", "text/javascript"] };
const PLAYERS = ["alice", "bob"];
const currency = "USD";
const wallet = new Wallet(Object.fromEntries(PLAYERS.map((playerId) => [playerId, toCents("100.00")])));
// For `croupier check-wallet`.
if (TEST_TOKEN) wallet.openSession(TEST_TOKEN, "alice");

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
 * @param {string} playerId
 * @param {"deposit" | "withdrawal"} type
 * @param {bigint} cents
 */
async function transfer(playerId, type, cents) {
  if (cents === 0n) return;
  const order = { id: randomUUID(), playerId, currency, type, amount: toText(cents) };
  // Money leaves one side before it reaches the other, so that it can never be spent on both.
  if (type === "deposit") wallet.add(playerId, -cents);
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
    if (type === (refused ? "deposit" : "withdrawal")) wallet.add(playerId, cents);
    if (refused) throw error;
    return;
  }
}

/**
 * Takes the player's money to the games, unless they play from our wallet.
 * @param {string} playerId
 */
const fund = async (playerId) => CALLBACK_SECRET || transfer(playerId, "deposit", wallet.balance(playerId));

/**
 * What page.js asks for.
 * @type {Record<string, (playerId: string, query: Record<string, string>) => Promise<unknown>>}
 */
const ACTIONS = {
  "GET /games": (_, { lang }) => croupier(`games?${new URLSearchParams({ lang })}`),
  "GET /account": async (playerId) => ({ balance: toText(wallet.balance(playerId)), ownWallet: !!CALLBACK_SECRET }),

  async "POST /launch"(playerId, { game, lang, table, demo }) {
    const common = { game, lang, table, returnUrl: HOME, inviteUrl: HOME };
    if (demo) return (await croupier("launch", { ...common, demo: true })).url;
    const player = { playerId, currency, nickname: playerId, depositUrl: `${HOME}#cashier` };
    const { url, authToken } = await croupier("launch", { ...common, ...player });
    wallet.openSession(authToken, playerId);
    await fund(playerId);
    return url;
  },

  async "POST /deposit"(playerId) {
    wallet.add(playerId, toCents("50.00"));
    await fund(playerId);
  },

  async "POST /collect"(playerId) {
    const { balances } = await croupier(`players/${playerId}`);
    await transfer(playerId, "withdrawal", toCents(balances[currency]));
  },
};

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
  const { pathname, searchParams } = new URL(request.url ?? "", HOME);
  const send = (type, body) => response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-store" }).end(body);
  const action = ACTIONS[`${request.method} ${pathname}`];
  // A real casino knows the player from its own login.
  const { player, ...query } = Object.fromEntries(searchParams);
  if (FILES[pathname]) {
    const [file, type] = FILES[pathname];
    send(type, readFileSync(new URL(file, import.meta.url)));
  } else if (action && PLAYERS.includes(player)) {
    send("application/json", JSON.stringify((await action(player, query)) ?? null));
  } else if (request.method === "POST" && pathname === "/wallet" && CALLBACK_SECRET) {
    const reply = wallet.answer(await readBody(request), String(request.headers["x-request-sign"]), CALLBACK_SECRET);
    send("application/json", JSON.stringify(reply));
  } else {
    response.writeHead(404).end();
  }
}

const server = createServer((request, response) =>
  route(request, response).catch((error) => response.writeHead(500, { "Content-Type": "text/plain" }).end(error.message)),
);
server.listen(Number(PORT), "127.0.0.1", () => console.log(`The example casino is at ${HOME}`));
