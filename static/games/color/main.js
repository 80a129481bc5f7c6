// Colour prediction: the live feed, and placing a bet.

import { AmountField } from "../../shared/amount-field.js";
import { isTransient, isUnauthorized } from "../../shared/api.js";
import { byId, fill, h, setAttributes } from "../../shared/dom.js";
import { parseJson } from "../../shared/json.js";
import { LiveSocket } from "../../shared/live-socket.js";
import { formatMoney, formatShort, multiply, toDecimal, toMinor } from "../../shared/money.js";
import { randomHex } from "../../shared/random.js";
import { ServerClock } from "../../shared/time.js";
import { toast } from "../../shared/toast.js";
import { button, notice } from "../../shared/widgets.js";
import { switchCurrency } from "../../shell/account.js";
import { addRefusalWords, inPlayersWords, RefusalNote } from "../../shell/refusals.js";
import { Shell } from "../../shell/shell.js";
import { renderClock, renderLastResult } from "./clock.js";
import { renderPeriods } from "./lists.js";
import { MyBets } from "./my-bets.js";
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

addRefusalWords([
  [/^Betting is closed: period .*/, "That period closed before your bet arrived, so the bet was not placed."],
]);

const shell = new Shell(showHowToPlay);
const session = await shell.enter("color");
const clock = new ServerClock();

const state = {
  /** @type {Period | null} */ period: null,
  /** @type {Period[]} */ results: [],
  online: false,
  busy: false,
  open: false,
};

const myBets = new MyBets(shell);
const refusal = new RefusalNote(shell);
const amount = new AmountField("Bet amount", {
  onChange() {
    refusal.clear();
    renderPicks();
  },
});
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
byId("picks").after(refusal.element);
shell.onChange(renderPicks);

const feed = new LiveSocket("/ws/color", {
  protocols: ["bearer", session.token],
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
    const [results] = await Promise.all([shell.api(`/api/game/period/history?limit=${ROWS_KEPT}`), myBets.load()]);
    addResults(results);
  } catch (error) {
    if (!isTransient(error)) toast(inPlayersWords(error), "bad");
    feed.reconnect();
  }
}

/** @param {{type: string, period?: Period, bet: Bet, currency: string, balance: string}} message */
function receive(message) {
  const { type, period } = message;
  if (period) {
    clock.sync(period.serverTime);
    if (type === "PERIOD_COMPLETED") addResults([period]);
    if (!state.period || Number(period.id) >= Number(state.period.id)) adopt(period);
  } else if (type === "BALANCE") {
    shell.setBalance(message);
    // The money may have gone to a bet made elsewhere. If this fails, the next change or connection asks again.
    myBets.load().catch(() => {});
  } else if (type === "BET_SETTLED") {
    myBets.add([message.bet]);
  }
  const nextNews = state.period?.nextStartTime ?? state.period?.endTime;
  feed.expectWithin(Math.max(0, nextNews ? clock.millisecondsUntil(nextNews) : 0) + FEED_SLACK_MS);
}

/** @param {Period} period */
function adopt(period) {
  if (state.period?.paused && !period.paused) refusal.clear();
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
    .sort((a, b) => b.id - a.id)
    .slice(0, ROWS_KEPT);
  renderPeriods(state.results);
  renderLastResult(state.results[0]);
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
    myBets.add([await sendBet({ periodId: period.periodId, color, amount: toDecimal(stake, period.decimals) })]);
    toast(`${formatMoney(stake, shell.currency)} on ${color}. Good luck!`);
  } catch (error) {
    if (isTransient(error)) {
      toast("No answer came from the server. If your bet went through, it will appear under My bets.", "warn");
      feed.reconnect();
    } else {
      refusal.show(error);
    }
  }
  setTimeout(() => {
    state.busy = false;
    renderPicks();
  }, REST_MS);
}

/**
 * A second try is safe: the key lets it be placed once, and the `periodId` in no other period.
 * @param {{periodId: string, color: Color, amount: string}} body
 * @returns {Promise<Bet>}
 */
async function sendBet(body) {
  const headers = { "Idempotency-Key": randomHex(16) };
  const send = () => shell.api("/api/game/bet", { body, headers });
  return send().catch(async (error) => {
    if (error.status !== 0) throw error;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return send();
  });
}

function canBet() {
  const { online, open, busy, period } = state;
  return online && open && !busy && period?.currency === shell.currency.code && !shell.restrictions.forbid();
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
  const short = (/** @type {bigint} */ minor) => formatShort(minor, period.decimals);
  const cost = stake === null ? "" : `Bet ${short(stake)}`;
  const pays = `Pays ${stake === null ? multiplierText(period) : short(multiply(stake, period.winMultiplier))}`;
  setAttributes(byId("picks"), { "data-meaning": `${period.periodId} ${state.open} ${shell.restrictions.forbid()}` });
  for (const { element, note } of picks) {
    setAttributes(element, { "aria-disabled": !canBet(), "aria-description": `${cost} ${pays}` });
    fill(note, state.open ? [cost, h("br"), pays] : "Closed");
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
