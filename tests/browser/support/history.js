// Gives a casino players and past rounds, without a browser.

import { rmSync } from "node:fs";
import path from "node:path";
import { io } from "socket.io-client";

const WEEK_MS = 7 * 86_400_000;

/** Resolves to their launch link. */
export async function addPlayer(casino, playerId, amount, { currency = "USD", game = "mines", ...launch } = {}) {
  const { url } = await casino.call("POST", "/api/operator/launch", { playerId, currency, game, ...launch });
  const deposit = { id: crypto.randomUUID(), playerId, currency, type: "deposit", amount };
  if (amount) await casino.call("POST", "/api/operator/transfers", deposit);
  return url;
}

export async function minesSeat(casino, playerId, currency = "USD") {
  const token = await casino.tokenOf(playerId, currency);
  const socket = io(casino.origin, { transports: ["websocket"], auth: { token }, reconnection: false, forceNew: true });
  async function call(action, payload) {
    const ack = await socket.timeout(20_000).emitWithAck("gameService", { action, payload });
    if (ack.error) throw new Error(`${action}: ${ack.error}`);
    return ack;
  }
  const begin = (amount, minesCount = 3, bonusId) => call("play", { amount, value: { minesCount }, bonusId });
  /** Opens one cell and cashes out. Resolves to the last state. */
  async function finish() {
    const open = await call("get-game-state");
    if (open.status !== "in-game") return open;
    const state = await call("step", { cellPosition: 13 });
    return state.isFinished ? state : call("payout");
  }
  return { token, begin, finish, round: (...bet) => begin(...bet).then(finish), close: () => socket.close() };
}

/** Edits the sealed ledger of a stopped server, whose sums are then made again. */
export async function rewriteHistory(casino, statements) {
  await casino.kill();
  casino.sql(`DROP TRIGGER IF EXISTS stakes_close_once; DROP TRIGGER IF EXISTS transfers_are_not_edited; ${statements}`);
  for (const suffix of ["", "-wal", "-shm"]) rmSync(path.join(casino.folder, `reports.db${suffix}`), { force: true });
  await casino.start();
}

export const ageByAWeek = (casino) =>
  rewriteHistory(
    casino,
    `UPDATE transfers SET created_at = created_at - ${WEEK_MS};
     UPDATE stakes SET opened_at = opened_at - ${WEEK_MS}, closed_at = closed_at - ${WEEK_MS} WHERE closed_at IS NOT NULL;
     UPDATE revenue SET quarter_hour = quarter_hour - ${WEEK_MS / 900_000};`,
  );

/** Settings under which it is about noon, so that no test runs into the next day. */
export function atNoon() {
  const hours = 12 - new Date().getUTCHours();
  return { REPORTS__UTC_OFFSET: `${hours < 0 ? "-" : "+"}${String(Math.abs(hours)).padStart(2, "0")}:00` };
}
