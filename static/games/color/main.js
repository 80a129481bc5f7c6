// Colour prediction: the chosen table's live feed, and placing a bet.

import { changeAddress } from "../../shared/address.js";
import { AmountField } from "../../shared/amount-field.js";
import { api, ApiError, isTransient, isUnauthorized } from "../../shared/api.js";
import { byId, fill, h, setAttributes, whenShown } from "../../shared/dom.js";
import { parseJson } from "../../shared/json.js";
import { LiveSocket } from "../../shared/live-socket.js";
import { formatMoney, formatShort, multiply, toDecimal, toMinor } from "../../shared/money.js";
import { warnOfMismatch } from "../../shared/proof.js";
import { randomHex } from "../../shared/random.js";
import { sleep } from "../../shared/sleep.js";
import { playerStore } from "../../shared/storage.js";
import { t, tNodes } from "../../shared/text.js";
import { ServerClock } from "../../shared/time.js";
import { toast, toastError } from "../../shared/toast.js";
import { button, notice } from "../../shared/widgets.js";
import { switchCurrency } from "../../shell/account.js";
import { RefusalNote } from "../../shell/refusals.js";
import { Shell } from "../../shell/shell.js";
import { Checks } from "./checks.js";
import { renderClock, renderLastResult } from "./clock.js";
import { renderPeriods } from "./lists.js";
import { MyBets } from "./my-bets.js";
import { showPeriod } from "./period-dialog.js";
import { highestBet, multiplierText, ruleNotice, showHowToPlay } from "./rule.js";
import { playableTables, renderTabs, showChosenTab } from "./tables.js";
import { CLASSIC, COLORS, colorChip, colorName, colorWord, tableName } from "./types.js";

/** @import { Bet, Color, Period, Table } from "./types.js" */

const ROWS_KEPT = 50;
const PRESET_STEPS = [1n, 5n, 10n, 50n];
/** A double click places one bet. */
const REST_MS = 400;
const RETRY_MS = 1000;
/** How late the feed's next message may be before the connection counts as dead. */
const FEED_SLACK_MS = 15_000;

// The list is public, so it need not wait for the player. Should it fail, it is asked for again below.
const firstTables = api("/api/game/tables").catch(() => null);
const shell = new Shell(showHowToPlay);
const session = await shell.enter("color");
const clock = new ServerClock();

const state = {
  /** @type {Table[]} the enabled ones */ tables: [],
  table: CLASSIC,
  /** @type {Period | null} */ period: null,
  /** @type {Period[]} */ results: [],
  online: false,
  busy: false,
  open: false,
  /** The tables came with the page, so its first connection need not ask for them again. */
  areTablesFresh: true,
  /** As the feed last told it. */
  balance: shell.balance,
};

/** @type {LiveSocket} */
let feed;
/** @type {MyBets} */
let myBets;
/** @type {Map<string, MyBets>} */
const betsByTable = new Map();
const checks = new Checks(playerStore(session.user.userId));
const refusal = new RefusalNote(shell);
const amount = new AmountField(t("color.betAmount"), {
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
    "aria-label": t("color.betOn", { color: colorWord(color) }),
    onclick: () => placeBet(color),
  };
  return { note, element: h("button", attributes, colorChip(color), h("strong", {}, colorName(color)), note) };
});
fill(
  byId("picks"),
  picks.map((pick) => pick.element),
);
byId("picks").after(refusal.element);
shell.onChange(renderPicks);

const asked = new URLSearchParams(location.search);
const linked = await linkedBet(asked.get("round"));
state.tables = (await firstTables) ?? [];
if (state.tables.length === 0) await shell.retry(loadTables).catch(toastError);
const wanted = linked?.table ?? asked.get("table");
const opening = playable().find(({ id }) => id === wanted) ?? playable().shift();
if (wanted && !linked && opening && opening.id !== wanted)
  toast(t("color.otherTable", { currency: shell.currency.code, table: tableName(opening.id) }), "warn");
// A currency that has been turned off has no table, but may have bets at one.
sitAt(opening?.id ?? state.tables.find(({ id }) => id !== CLASSIC)?.id ?? CLASSIC);
if (linked) openBet(linked);
setInterval(tick, 200);
whenShown(refreshTables);

/**
 * @param {string | null} id
 * @returns {Promise<Bet | undefined>}
 */
async function linkedBet(id) {
  if (id === null) return;
  const bet = /^\d+$/.test(id) && (await shell.retry(() => shell.api(`/api/game/bet/${id}`)).catch(() => null));
  if (bet) return bet;
  toast(t("color.notYourBet"), "warn");
}

function playable() {
  return playableTables(state.tables, shell.currency.code);
}

async function loadTables() {
  state.tables = await shell.api("/api/game/tables");
}

/** Should it fail, the next connection asks again. */
function refreshTables() {
  loadTables().then(() => renderTabs(playable(), state.table, chooseTable), () => {});
}

/** @param {string} id */
function chooseTable(id) {
  changeAddress({ table: id, round: null });
  myBets.isShown = false;
  feed.close();
  refusal.clear();
  sitAt(id);
}

/** @param {string} table */
function sitAt(table) {
  Object.assign(state, { table, period: null, results: [], online: false });
  // Kept, so that a player who comes back to a table is told how their bets there ended.
  myBets = betsByTable.get(table) ?? new MyBets(shell, table, openBet);
  betsByTable.set(table, myBets);
  myBets.isShown = true;
  for (const id of ["period-name", "commitment", "bets", "riding", "periods"]) fill(byId(id));
  renderLastResult(undefined, checks);
  renderTabs(playable(), table, chooseTable);
  tick();
  renderPicks();
  feed = new LiveSocket(`/ws/color?table=${table}`, {
    protocols: ["bearer", session.token],
    onOpen: catchUp,
    onText: (text) => receive(parseJson(text)),
    onDown() {
      state.online = state.areTablesFresh = false;
      shell.setConnected(false);
      renderPicks();
      // A browser does not say why a WebSocket was refused; this finds out whether it was the token.
      if (navigator.onLine) shell.api("/api/user/profile").catch((error) => isUnauthorized(error) && feed.close());
    },
  });
}

/** Loads what the feed does not repeat. */
async function catchUp() {
  const { table } = state;
  if (!state.areTablesFresh) refreshTables();
  state.areTablesFresh = false;
  try {
    const history = shell.api(`/api/game/period/history?table=${table}&limit=${ROWS_KEPT}`);
    const [results] = await Promise.all([history, myBets.load()]);
    if (table !== state.table) return;
    addResults(results);
    // A new table may have no period to send yet.
    shell.setConnected(true);
    shell.reveal();
  } catch (error) {
    if (table !== state.table) return;
    if (!isTransient(error)) toastError(error);
    // Connecting again would not mend a fault of this page's, only pass it off as the network's.
    if (error instanceof ApiError) feed.reconnect();
  }
}

/** @param {Bet} bet */
function openBet(bet) {
  showPeriod(shell, checks, bet, bet);
}

/** @param {{type: string, period?: Period, bet: Bet, currency: string, balance: string}} message */
function receive(message) {
  const { type, period } = message;
  if (period) {
    clock.sync(period.serverTime);
    checks.watch(period);
    if (type === "PERIOD_COMPLETED") addResults([period]);
    if (!state.period || Number(period.id) >= Number(state.period.id)) adopt(period);
  } else if (type === "BALANCE") {
    shell.setBalance(message);
    // The money may have gone to a bet made elsewhere. If this fails, the next change or connection asks again.
    if (shell.balance !== state.balance || message.currency !== shell.currency.code) myBets.load().catch(() => {});
    state.balance = shell.balance;
  } else if (type === "BET_SETTLED") {
    checks.note(message.bet);
    myBets.add([message.bet]);
  }
  // A table that is switched off has no more to say.
  if (!state.period || (isOff() && state.period.status === "completed")) return;
  const nextNews = state.period.nextStartTime ?? state.period.endTime;
  feed.expectWithin(Math.max(0, clock.millisecondsUntil(nextNews)) + FEED_SLACK_MS);
}

/** @param {Period} period */
function adopt(period) {
  if (state.period?.paused && !period.paused) refusal.clear();
  // It is paused too when its table has been switched off.
  if (state.period && (period.paused || isOff())) refreshTables();
  const isFirst = !state.period;
  state.period = period;
  state.online = true;
  const currency = { code: period.currency, decimals: period.decimals };
  const [min, max] = [toMinor(period.minBetAmount, period.decimals), highestBet(period)];
  // The classic table has limits of its own. The others take the currency's, whose lowest bet may lose much to rounding.
  const terms = period.table === CLASSIC ? undefined : shell.site.currencies.find(({ code }) => code === period.currency);
  const presets = terms?.betPresets.map((preset) => toMinor(preset, period.decimals)) ?? PRESET_STEPS.map((step) => step * min);
  amount.configure({ currency, min, max, presets });
  const needsStake = amount.isEmpty || (isFirst && amount.peek() === null);
  if (needsStake && min > 0n && !amount.element.contains(document.activeElement))
    amount.show(terms ? toMinor(terms.defaultBetAmount, period.decimals) : min);
  fill(byId("period-name"), tNodes("color.period", { id: h("span", { id: "period-id" }, period.periodId) }));
  fill(byId("commitment"), period.hashedServerSeed);
  renderObstacle(period);
  shell.setConnected(true);
  shell.reveal().then(() => isFirst && showChosenTab());
  tick();
  renderPicks();
}

/** @param {Period[]} periods */
function addResults(periods) {
  const byPeriod = new Map([...state.results, ...periods].map((period) => [period.periodId, period]));
  state.results = [...byPeriod.values()]
    .sort((a, b) => b.id - a.id)
    .slice(0, ROWS_KEPT);
  renderPeriods(state.results, checks, (period) => showPeriod(shell, checks, { ...period, gamePeriodId: period.id }));
  renderLastResult(state.results[0], checks);
  for (const period of [...periods].reverse()) {
    const proof = checks.check(period);
    if (proof) warnOfMismatch(proof, t("color.period", { id: period.periodId }));
  }
}

/** @param {Color} color */
async function placeBet(color) {
  const { period } = state;
  if (!period || !canBet()) return;
  const stake = await amount.read();
  if (stake === null) return;
  if (state.period?.id !== period.id) return toast(t("color.periodEnded"), "warn");
  state.busy = true;
  renderPicks();
  const { table, periodId, decimals } = period;
  // Drawn after the server has sealed its own seed, so that it cannot pick the result.
  const clientSeed = randomHex(8);
  try {
    const bet = await sendBet(table, { periodId, color, amount: toDecimal(stake, decimals), clientSeed });
    checks.note(bet, clientSeed);
    betsByTable.get(table)?.add([bet]);
    toast(t("color.placed", { amount: formatMoney(stake, shell.currency), color: colorWord(color) }));
  } catch (error) {
    if (isTransient(error)) {
      toast(t("color.noAnswer"), "warn");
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
 * @param {string} table
 * @param {{periodId: string, color: Color, amount: string, clientSeed: string}} body
 * @returns {Promise<Bet>}
 */
async function sendBet(table, body) {
  const headers = { "Idempotency-Key": randomHex(16) };
  const send = () => shell.api(`/api/game/bet?table=${table}`, { body, headers });
  return send().catch(async (error) => {
    if (error.status !== 0) throw error;
    await sleep(RETRY_MS);
    return send();
  });
}

function canBet() {
  const { online, open, busy, period } = state;
  return online && open && !busy && period?.currency === shell.currency.code && !shell.restrictions.forbid();
}

function isOff() {
  return !state.tables.some(({ id }) => id === state.table);
}

function tick() {
  const open = renderClock(state.period, clock, isOff()) === "open";
  if (open === state.open) return;
  state.open = open;
  renderPicks();
}

function renderPicks() {
  const { period } = state;
  for (const { element } of picks) setAttributes(element, { "aria-disabled": !canBet() });
  if (!period) return;
  const stake = amount.peek();
  fill(byId("rule"), ruleNotice(period, stake));
  const short = (/** @type {bigint} */ minor) => formatShort(minor, period.decimals);
  const cost = stake === null ? "" : t("color.pick.bet", { amount: short(stake) });
  const win = stake === null ? multiplierText(period) : short(multiply(stake, period.winMultiplier));
  const pays = t("color.pick.pays", { amount: win });
  setAttributes(byId("picks"), { "data-meaning": `${period.id} ${state.open} ${shell.restrictions.forbid()}` });
  for (const { element, note } of picks) {
    setAttributes(element, { "aria-description": `${cost} ${pays}` });
    fill(note, state.open ? [cost, h("br"), pays] : t("color.pick.closed"));
  }
}

/**
 * With every other table switched off, the page shows the classic one, whose currency may not be the player's.
 * @param {Period} period
 */
function renderObstacle({ currency }) {
  const obstacle = byId("obstacle");
  obstacle.hidden = currency === shell.currency.code;
  const ways = {
    registered: button(
      { class: "primary compact", onclick: () => switchCurrency(session, currency) },
      t("color.switchTo", { currency }),
    ),
    // A launched guest belongs to the casino's site, and has no account here to log in to.
    guest: !shell.isLaunched && button({ class: "primary compact", onclick: () => shell.signIn("login") }, t("common.logIn")),
    operator: null,
  };
  const text = h("span", {}, t("color.otherCurrency", { currency, own: shell.currency.code }));
  fill(
    obstacle,
    !obstacle.hidden && notice("info", h("div", { class: "row spread wrap" }, text, ways[session.user.kind])),
  );
}
