// Monopoly: moves between the entrance and a table, and plays the server's messages one after another.

import { changeAddress } from "../../shared/address.js";
import { confirmAction } from "../../shared/dialog.js";
import { animationPause, byId, h } from "../../shared/dom.js";
import { randomHex } from "../../shared/random.js";
import { wordsFor } from "../../shared/refusal-words.js";
import { t } from "../../shared/text.js";
import { ServerClock } from "../../shared/time.js";
import { toast, toastError } from "../../shared/toast.js";
import { notice } from "../../shared/widgets.js";
import { followBalance } from "../../shell/balance.js";
import { invitation } from "../../shell/casino-links.js";
import { menuItem } from "../../shell/menu.js";
import { RefusalNote } from "../../shell/refusals.js";
import { Shell } from "../../shell/shell.js";
import { clearBoard, renderBoard, walk } from "./board.js";
import { renderCenter, renderTimer, tumble } from "./center.js";
import { clearChat, recordChat } from "./chat.js";
import { renderDebt } from "./debt.js";
import { showEntrance } from "./entrance.js";
import { openLog, record } from "./event-log.js";
import { describePlace } from "./exits.js";
import { showHowToPlay } from "./help.js";
import { showHistory, showRound } from "./history.js";
import { Witness } from "./proof.js";
import { Round } from "./round.js";
import { Seat, storedTicket } from "./seat.js";
import { renderDeeds, renderInvitation, renderPlayers } from "./side.js";
import { squareName } from "./squares.js";
import { showPaymentState, showStandings } from "./standings.js";
import { formatCash, saleProceeds, Table } from "./table.js";

/** @import { Block, Message } from "./table.js" */

/** With more messages than this waiting, animations are skipped to catch up. */
const MAX_BACKLOG = 6;
const LANDING_MS = 350;
const PRACTICE_BOTS = 2;

const shell = new Shell(() => showHowToPlay(terms));
const session = await shell.enter("monopoly");
const { userId } = session.user;
const terms = /** @type {any} */ (shell.site).monopoly;
const clock = new ServerClock();
const refusal = new RefusalNote(shell);
shell.onChange(() => showPaymentState(shell.payments.isPending("monopoly")));

/**
 * @typedef {object} Visit one stay at one table
 * @property {Seat} seat
 * @property {Table} table
 * @property {Witness} witness
 * @property {Round} round
 * @property {Message[]} queue
 * @property {Message | null} ending
 * @property {Message | null} passedGo held back, since it arrives before the roll that earned it
 * @property {string | null} deadline of the turn that the server is in, which the screen may not have reached
 * @property {boolean} online
 * @property {boolean} waiting for the answer to this player's move
 * @property {boolean} leaving
 */

/** @type {Visit | null} */
let visit = null;

const actions = {
  send,
  startGame,
  showDebt: () => renderDebt(visit?.table ?? null, sell, true),
  showStandings: () =>
    visit?.ending && showStandings(visit.ending, visit.table.myId, visit.table.currency, leaveTable),
};

byId("leave").addEventListener("click", askToLeave);
byId("chat-form").addEventListener("submit", () => {
  const input = /** @type {HTMLInputElement} */ (byId("chat-text"));
  const message = input.value.trim();
  if (message === "") return;
  if (visit?.seat.send("MESSAGE", { message })) input.value = "";
  else toast(visit?.table.ended ? t("monopoly.log.closed") : t("monopoly.chat.notSent"), "warn");
});
setInterval(tick, 250);
shell.runningTurn = () => {
  const table = visit?.table;
  if (!table?.me || table.ended) return null;
  const millisecondsLeft = table.turnEndsAt ? clock.millisecondsUntil(table.turnEndsAt) : null;
  const { started, currentId, myId, currency } = table;
  return { mine: started && currentId === myId, staked: started && currency !== null, millisecondsLeft };
};

byId("chat-panel").hidden = !terms.chat;
shell.gameMenu = () => ({ items: [menuItem("history", t("monopoly.history.title"), () => showHistory(shell))] });
arrive(new URLSearchParams(location.search));
// A browser opens one WebSocket to a host at a time, so the table's goes first.
followBalance(shell);

/** @param {URLSearchParams} query */
function arrive(query) {
  const [gameId, playerId, round] = ["table", "seat", "round"].map((name) => query.get(name));
  const own = storedTicket(userId);
  if (query.has("practice")) enter(null)();
  else if (gameId && playerId) resume({ gameId, playerId });
  else if (own && !(round && own.ended) && (!gameId || gameId.toUpperCase() === own.gameId)) resume(own);
  else enter(gameId);
  if (round) showRound(shell, round);
}

/**
 * @param {string | null} gameId a table to offer
 * @param {string} [news] of the table before
 */
function enter(gameId, news) {
  const practice = showEntrance(shell, {
    invitedTo: gameId,
    notes: [news !== undefined && notice("info", h("p", { role: "alert" }, news)), refusal.element],
    onResume: resume,
    onSit: askForSeat,
    onPractice: (identity) =>
      askForSeat({ type: "CREATE_GAME", ...identity }, () => {
        for (let bots = 0; bots < PRACTICE_BOTS; bots++) visit?.seat.send("ADD_BOT");
        startGame();
      }),
  });
  showView("entrance", gameId);
  return practice;
}

/**
 * @param {object} request
 * @param {() => void} [onSeated]
 */
function askForSeat(request, onSeated) {
  const [playerId, clientSeed] = [randomHex(8), randomHex(8)];
  sit(playerId, { request: { ...request, playerId, resumable: true, clientSeed } }, clientSeed, onSeated);
}

/** @param {{gameId: string, playerId: string, seatToken?: string}} seat */
function resume({ gameId, playerId, seatToken }) {
  sit(playerId, { ticket: { gameId, playerId, seatToken, userId } });
}

function startGame() {
  if (!visit || visit.waiting) return;
  const clientSeed = randomHex(8);
  visit.witness.sentSeed(clientSeed, !visit.table.isQuick);
  send("START_GAME", { clientSeed });
}

/**
 * @param {"entrance" | "table"} view
 * @param {string | null} gameId
 */
function showView(view, gameId) {
  for (const id of ["entrance", "table"]) byId(id).hidden = id !== view;
  changeAddress({ table: gameId || null, practice: null, seat: null, round: null });
  // A feed cannot scroll while hidden, and the table may be there before the page is shown.
  shell.reveal().then(() => ["log", "chat"].forEach((id) => (byId(id).scrollTop = byId(id).scrollHeight)));
  scrollTo(0, 0);
}

/**
 * @param {string} playerId
 * @param {ConstructorParameters<typeof Seat>[1]} how
 * @param {string} [clientSeed]
 * @param {() => void} [onSeated]
 */
function sit(playerId, how, clientSeed, onSeated = () => {}) {
  if (visit) return;
  clearBoard();
  clearChat();
  refusal.clear();
  const seat = new Seat(session, how, {
    onMessage: (message) => receive(current, message),
    onSeated,
    onDown() {
      current.online = false;
      shell.setConnected(false);
      render();
    },
    onSignedOut: () => shell.sessionEnded(),
    onLost(reason) {
      // A refused request leaves the form as it was filled in.
      if (byId("entrance").hidden || "ticket" in how) return leaveTable(wordsFor(reason));
      visit = null;
      refusal.show(reason);
    },
  });
  const table = new Table(playerId, (code) => shell.currencyOf(code));
  /** @type {Visit} */
  const current = {
    seat,
    table,
    round: new Round(shell, table),
    witness: new Witness(playerId, clientSeed),
    queue: [],
    ending: null,
    passedGo: null,
    deadline: null,
    online: false,
    waiting: false,
    leaving: false,
  };
  visit = current;
}

/** @param {string} [news] */
function leaveTable(news) {
  visit?.seat.abandon();
  visit?.round.leave();
  visit = null;
  renderDebt(null, sell);
  shell.setConnected(true);
  shell.payments.refresh();
  enter(null, news);
}

async function askToLeave() {
  const current = visit;
  if (!current) return;
  const { table } = current;
  if (table.ended || !table.me) return leaveTable();
  const { started } = table;
  if (started) {
    const text = describePlace("leaving", table);
    if (!(await confirmAction({ title: t("monopoly.leave.title"), text, action: t("monopoly.leave.action") }))) return;
    if (table.ended || !table.me) return;
  }
  // Should the game start while this is on its way, leaving would cost the stake.
  current.leaving = current.seat.send("LEAVE_GAME", { onlyBeforeStart: !started });
  if (!current.leaving) toast(t("monopoly.leave.offline"), "warn");
}

/**
 * @param {Visit} current
 * @param {Message} message
 */
async function receive(current, message) {
  current.witness.hear(message);
  if (message.serverTime) clock.sync(message.serverTime);
  current.deadline = message.turnEndsAt ?? current.deadline;
  if (current.deadline) current.seat.expectNews(Math.max(0, clock.millisecondsUntil(current.deadline)));
  current.online = true;
  shell.setConnected(true);
  if (current.queue.push(message) > 1) return;
  while (current.queue.length > 0 && visit === current) {
    try {
      await animate(current, current.queue[0]);
      if (visit === current) present(current, current.queue[0]);
    } catch (error) {
      // A fault in showing one message must not hold up the rest, while the turn's clock runs.
      console.error(error);
      toastError(error);
    }
    current.queue.shift();
  }
}

/**
 * @param {Visit} current
 * @param {Message} message
 */
async function animate({ table, queue }, message) {
  if (queue.length > MAX_BACKLOG) return;
  const mover = table.player(message.playerId);
  if (message.type === "DICE_ROLLED" && mover) {
    await tumble(message.diceRoll);
    await walk(mover, message.diceRoll);
  } else if (message.type === "CORNER_BLOCK_EFFECT" || message.type === "RENT_PAID") {
    await animationPause(LANDING_MS);
  }
}

/**
 * @param {Visit} current
 * @param {Message} message
 */
function present(current, message) {
  const { table } = current;
  const { type } = message;
  if (type === "PASSED_GO") return (current.passedGo = message);
  if (type !== "MESSAGE") current.waiting = false;
  if (type === "ERROR") {
    current.leaving = false;
    toastError(message);
  }
  // Whoever leaves a lobby is unknown to the table afterwards, so their name is taken first.
  const departure =
    type === "PLAYER_DISCONNECTED" &&
    !message.players.some((/** @type {Message} */ player) => player.id === message.playerId);
  const name = table.seatOf(message.playerId)?.name;
  table.apply(message);
  current.round.follow(message);
  const isMine = message.playerId === table.myId;
  if (departure && isMine && current.leaving) {
    if (!table.started) return leaveTable();
    // A leaver who has ended the game stays for its result.
    if (table.players.length > 1 && table.players.some(({ bot }) => !bot))
      return leaveTable(describePlace("left", table));
  }
  if (byId("table").hidden && table.board.length > 0) {
    showView("table", table.gameId);
    openLog(table.myId);
  }
  recordChat(table, message);
  record(table, departure ? { ...message, playerName: name } : message);
  if (type === "DICE_ROLLED" && current.passedGo) record(table, current.passedGo);
  current.passedGo = null;
  if (type === "TURN_TIMED_OUT" && isMine && !message.outReason)
    toast(t("monopoly.timedOut"), "warn");
  render();
  if (type !== "GAME_ENDED") return;
  // The proof is looked up by the table that was played, whatever this message calls it.
  current.ending = message = { ...message, gameId: table.gameId };
  shell.payments.expect("monopoly");
  showPaymentState(shell.payments.isPending("monopoly"));
  if (table.board.length > 0) return actions.showStandings();
  // Back after the end: there is no board to draw, only the result.
  leaveTable();
  showStandings(message, table.myId, table.currency, () => {});
}

/**
 * @param {string} type
 * @param {object} [fields]
 */
function send(type, fields) {
  if (!visit || visit.waiting) return;
  visit.waiting = visit.seat.send(type, fields);
  if (!visit.waiting) toast(t("monopoly.offline"), "warn");
  render();
}

/** @param {Block} block */
function sell(block) {
  send("SELL_PROPERTY", { blockName: block.name });
}

/** @param {Block} block */
async function askToSell(block) {
  const title = t("monopoly.sell.title", { square: squareName(block.name) });
  const text = t("monopoly.sell.text", { amount: formatCash(saleProceeds(block)), price: formatCash(block.price) });
  if (await confirmAction({ title, text, action: t("monopoly.sell.action") })) sell(block);
}

function render() {
  if (!visit || visit.table.board.length === 0) return;
  const { table, online, waiting } = visit;
  renderBoard(table);
  renderCenter(table, actions, online && !waiting);
  renderInvitation(table, invitation(session, table.gameId));
  renderPlayers(table);
  renderDeeds(table, askToSell);
  renderDebt(table, sell);
  tick();
}

function tick() {
  const endsAt = visit?.table.turnEndsAt ?? visit?.table.countdownEndsAt;
  renderTimer(endsAt ? clock.millisecondsUntil(endsAt) : null);
}
