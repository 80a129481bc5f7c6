// Colour prediction: the live feed, and placing a bet.

import { AmountField } from "../shared/amount-field.js";
import { isTransient } from "../shared/api.js";
import { byId, fill, h, setAttributes } from "../shared/dom.js";
import { parseJson } from "../shared/json.js";
import { LiveSocket } from "../shared/live-socket.js";
import { formatMoney, formatShort, multiply, sum, toDecimal, toMinor } from "../shared/money.js";
import { randomHex } from "../shared/random.js";
import { ServerClock } from "../shared/time.js";
import { toast, toastError } from "../shared/toast.js";
import { button, notice } from "../shared/widgets.js";
import { switchCurrency } from "../shell/account.js";
import { isUnauthorized } from "../shell/session.js";
import { Shell } from "../shell/shell.js";
import { renderClock, renderLastResult } from "./clock.js";
import { renderBets, renderPeriods } from "./lists.js";
import { multiplierText, ruleNotice, showHowToPlay } from "./rule.js";
import { COLOR_NAMES, COLORS, colorChip } from "./types.js";

/** @import { Bet, Color, Period } from "./types.js" */

const ROWS_KEPT = 50;
const PRESET_STEPS = [1n, 5n, 10n, 50n];
/** A double click places one bet. */
const REST_MS = 400;
const RETRY_MS = 1000;
/** How late the feed's next message may be before the connection counts as dead. */
const FEED_SLACK_MS = 15_000;

const shell = new Shell(showHowToPlay);
const session = await shell.enter("color");
const clock = new ServerClock();

const state = {
  /** @type {Period | null} */ period: null,
  /** @type {Period[]} */ results: [],
  /** @type {Bet[]} */ bets: [],
  online: false,
  busy: false,
  open: false,
};

const amount = new AmountField("Bet amount", { onChange: renderPicks });
fill(byId("amount"), amount.element);
const picks = COLORS.map((color) => {
  const note = h("span", { class: "small" });
  const attributes = {
    type: "button",
    class: "pick",
    "data-color": color,
    "aria-label": `Bet on ${color}`,
    onclick: () => placeBet(color),
  };
  return { note, element: h("button", attributes, colorChip(color), h("strong", {}, COLOR_NAMES[color]), note) };
});
fill(
  byId("picks"),
  picks.map((pick) => pick.element),
);
// A held key must not place bet after bet.
byId("picks").addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

const feed = new LiveSocket(`/ws/color?token=${session.token}`, {
  onOpen: catchUp,
  onText: (text) => receive(parseJson(text)),
  onDown() {
    state.online = false;
    shell.setConnected(false);
    renderPicks();
    // A browser does not say why a WebSocket was refused; this finds out whether it was the token.
    if (navigator.onLine) shell.api("/api/user/profile").catch((error) => isUnauthorized(error) && feed.close());
  },
});
setInterval(tick, 200);

/** Loads what the feed does not repeat. */
async function catchUp() {
  try {
    const [results, bets] = await Promise.all([
      shell.api(`/api/game/period/history?limit=${ROWS_KEPT}`),
      shell.api(`/api/game/bet/history?limit=${ROWS_KEPT}`),
    ]);
    addResults(results);
    addBets(bets);
  } catch (error) {
    if (!isTransient(error)) toastError(error);
    feed.reconnect();
  }
}

/** @param {{type: string, period?: Period, bet: Bet, currency: string, balance: string}} message */
function receive(message) {
  const { type, period } = message;
  if (period) {
    clock.sync(period.serverTime);
    if (type === "PERIOD_COMPLETED") addResults([period]);
    if (!state.period || Date.parse(period.startTime) >= Date.parse(state.period.startTime)) adopt(period);
  } else if (type === "BALANCE") {
    shell.setBalance(message);
  } else if (type === "BET_SETTLED") {
    addBets([message.bet]);
    announceSettlement(message.bet.periodId);
  }
  feed.expectWithin(Math.max(0, state.period ? clock.millisecondsUntil(state.period.endTime) : 0) + FEED_SLACK_MS);
}

/** @param {Period} period */
function adopt(period) {
  state.period = period;
  state.online = true;
  const currency = { code: period.currency, decimals: period.decimals };
  const [min, max] = [period.minBetAmount, period.maxBetAmount].map((limit) => toMinor(limit, period.decimals));
  amount.configure({ currency, min, max, presets: PRESET_STEPS.map((step) => step * min) });
  if (amount.isEmpty && min > 0n && !amount.element.contains(document.activeElement)) amount.show(min);
  fill(byId("period-id"), period.periodId);
  fill(byId("commitment"), period.hashedServerSeed);
  fill(byId("rule"), ruleNotice(period));
  renderObstacle(period);
  shell.setConnected(true);
  shell.reveal();
  tick();
  renderPicks();
}

/** @param {Period[]} periods */
function addResults(periods) {
  const byPeriod = new Map([...state.results, ...periods].map((period) => [period.periodId, period]));
  state.results = [...byPeriod.values()]
    .sort((a, b) => Date.parse(b.startTime) - Date.parse(a.startTime))
    .slice(0, ROWS_KEPT);
  renderPeriods(state.results);
  renderLastResult(state.results[0]);
}

/** @param {Bet[]} bets */
function addBets(bets) {
  const known = new Map(state.bets.map((bet) => [bet.id, bet]));
  // A slow reply must not turn a settled bet back into a pending one.
  for (const bet of bets) if (bet.status !== "pending" || !known.has(bet.id)) known.set(bet.id, bet);
  state.bets = [...known.values()]
    .sort((a, b) => b.id - a.id)
    .filter((bet, index) => index < ROWS_KEPT || bet.status === "pending");
  renderBets(state.bets, (code) => shell.currencyOf(code));
  const pending = state.bets.filter((bet) => bet.status === "pending" && bet.currency === shell.currency.code);
  fill(
    byId("riding"),
    pending.length > 0 && `${formatMoney(total(pending.map((bet) => bet.amount)), shell.currency)} in play`,
  );
}

/** @param {string[]} amounts */
function total(amounts) {
  return sum(amounts.map((text) => toMinor(text, shell.currency.decimals)));
}

/**
 * One message for a period, once all the player's bets in it are in.
 * @param {string} periodId
 */
function announceSettlement(periodId) {
  const bets = state.bets.filter((bet) => bet.periodId === periodId && bet.status !== "refunded");
  if (bets.length === 0 || bets.some((bet) => bet.status === "pending")) return;
  const staked = total(bets.map((bet) => bet.amount));
  const won = total(bets.map((bet) => bet.winAmount ?? "0"));
  const [stakedText, wonText] = [staked, won].map((minor) => formatMoney(minor, shell.currency));
  if (won > staked) toast(`You won ${wonText}.`, "good");
  else toast(won > 0n ? `You bet ${stakedText} and got ${wonText} back.` : "No win this period.");
}

/** @param {Color} color */
async function placeBet(color) {
  const { period } = state;
  if (!period || !canBet()) return;
  const stake = await amount.read();
  if (stake === null) return;
  if (state.period?.periodId !== period.periodId) return toast("That period has ended. No bet was placed.", "warn");
  state.busy = true;
  renderPicks();
  try {
    addBets([await sendBet(period, { color, amount: toDecimal(stake, period.decimals) })]);
    toast(`${formatMoney(stake, shell.currency)} on ${color}. Good luck!`);
  } catch (error) {
    if (isTransient(error))
      toast("No answer came from the server. If your bet went through, it will appear under My bets.", "warn");
    else toastError(error);
    if (isTransient(error)) feed.reconnect();
  }
  setTimeout(() => {
    state.busy = false;
    renderPicks();
  }, REST_MS);
}

/**
 * The key makes a second try safe, but only while the period meant is still open.
 * @param {Period} period
 * @param {{color: Color, amount: string}} body
 * @returns {Promise<Bet>}
 */
async function sendBet(period, body) {
  const headers = { "Idempotency-Key": randomHex(16) };
  const send = () => shell.api("/api/game/bet", { body, headers });
  return send().catch(async (error) => {
    if (error.status !== 0) throw error;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    if (clock.millisecondsUntil(period.bettingEndTime) <= 0) throw error;
    return send();
  });
}

function canBet() {
  return state.online && state.open && !state.busy && state.period?.currency === shell.currency.code;
}

function tick() {
  const open = state.period !== null && renderClock(state.period, clock) === "open";
  if (open === state.open) return;
  state.open = open;
  renderPicks();
}

function renderPicks() {
  const { period } = state;
  if (!period) return;
  const stake = amount.peek();
  const pays =
    stake === null ? multiplierText(period) : formatShort(multiply(stake, period.winMultiplier), period.decimals);
  for (const { element, note } of picks) {
    setAttributes(element, { "aria-disabled": !canBet(), "aria-description": `Pays ${pays}` });
    fill(note, state.open ? `Pays ${pays}` : "Closed");
  }
}

/**
 * The game has one currency, which may not be the player's.
 * @param {Period} period
 */
function renderObstacle({ currency }) {
  const obstacle = byId("obstacle");
  obstacle.hidden = currency === shell.currency.code;
  const ways = {
    registered: button(
      { class: "primary compact", onclick: () => switchCurrency(session, currency) },
      `Switch to ${currency}`,
    ),
    guest: button({ class: "primary compact", onclick: () => shell.signIn("login") }, "Log in"),
    operator: null,
  };
  const text = h("span", {}, `This game is played in ${currency}, and you are playing in ${shell.currency.code}.`);
  fill(
    obstacle,
    !obstacle.hidden && notice("info", h("div", { class: "row spread wrap" }, text, ways[session.user.kind])),
  );
}
