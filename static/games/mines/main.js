// Mines: the connection, the state of the round, and the player's three moves.

import { AmountField } from "../../shared/amount-field.js";
import { isUnauthorized } from "../../shared/api.js";
import { animationPause, byId, fill, h, setAttributes, whenShown } from "../../shared/dom.js";
import { formatMoney, toDecimal, toMinor } from "../../shared/money.js";
import { proofLink, warnOfMismatch } from "../../shared/proof.js";
import { playerStore } from "../../shared/storage.js";
import { t, tNodes } from "../../shared/text.js";
import { toast, toastError } from "../../shared/toast.js";
import { fromMenu, menuItem, menuSwitch } from "../../shell/menu.js";
import { RefusalNote } from "../../shell/refusals.js";
import { Shell } from "../../shell/shell.js";
import { audioSettings, setAudio } from "./audio.js";
import { avatar, chooseAvatar } from "./avatars.js";
import { BombPicker } from "./bomb-picker.js";
import { Checks } from "./checks.js";
import { FreeBets } from "./free-bets.js";
import { Grid } from "./grid.js";
import { showHistory } from "./history.js";
import { renderLadder, renderProspects, rungsFor } from "./ladder.js";
import { announce, renderOutcome } from "./outcome.js";
import { showPastRound } from "./past-round.js";
import { showHowToPlay, showRules } from "./rules.js";
import { Seeds } from "./seeds.js";
import { ConnectionLost, Refused, SocketIo } from "./socket-io.js";
import { CELLS } from "./types.js";

/** @import { Decimal } from "../../shared/money.js" */
/** @import { Config, Round } from "./types.js" */

const GAME_MODE = "platform-mines";
const EXPLOSION_MS = 750;

const socket = new SocketIo({ gameMode: GAME_MODE });
const shell = new Shell(showHowToPlay);
const { token, user } = await shell.enter("mines");
const { currency } = shell;
const minor = (/** @type {Decimal} */ amount) => toMinor(amount, currency.decimals);
const store = playerStore(user.userId);
const lastBetKey = `mines.bet.${currency.code}`;

const state = {
  /** @type {Config | null} */ config: null,
  /** @type {Round | null} */ round: null,
  /** @type {HTMLElement | null} the verdict on the round that has ended */ mark: null,
  linkedRound: new URLSearchParams(location.search).get("round"),
  /** @type {string | null} */ avatarId: null,
  /** @type {number | null} the cell that awaits the server's answer */ opening: null,
  /** @type {bigint | null} the player's own stake, while the field shows a free bet's */ ownStake: null,
  /** @type {bigint | null} what the grant behind the ladder has left to win */ grantCap: null,
  online: false,
  busy: false,
  exploding: false,
};

const seeds = new Seeds(store);
const checks = new Checks(store, currency.code);
const grid = new Grid(step);
const amount = new AmountField(t("mines.betAmount"), { onChange: onBetChanged });
const bombs = new BombPicker(onBetChanged);
const freeBets = new FreeBets(currency, onBetChanged);
const action = byId("action");
const refusal = new RefusalNote(shell);
fill(byId("amount"), amount.element);
action.after(refusal.element);
shell.onChange(render);
shell.restrictions.isInRound = inGame;

socket.connect(
  { token },
  {
    onConnecting() {
      freeBets.forget();
      synchronize();
    },
    onDown() {
      state.online = false;
      shell.setConnected(false);
      render();
    },
    // The refusal may be a passing one. The profile tells whether the token itself is the trouble.
    onRefused: () =>
      shell.api("/api/user/profile").then(
        () => toast(t("mines.trouble.refused"), "bad"),
        (error) => isUnauthorized(error) && socket.close(),
      ),
    events: {
      onBalanceChange: (update) => shell.setBalance(update),
      betsConfig: configure,
      myData: ({ gameAvatar }) => (state.avatarId = gameAvatar),
      onGameState(round) {
        if (inGame() && round.status === "none") {
          toast(t("mines.calledOff"), "warn");
          shell.payments.refresh();
        }
        adopt(round);
        refreshSeeds();
      },
      onBonusChange(bonus) {
        freeBets.update(bonus, inGame() && state.round?.bet.bonusId === bonus.bonusId);
        render();
      },
      exception: toastError,
      onCrashed() {
        toast(t("mines.trouble.restored"), "warn");
        synchronize();
      },
    },
  },
);

shell.gameMenu = () => ({
  avatar: avatar(state.avatarId),
  underName: h("button", { type: "button", class: "link small", onclick: fromMenu(changeAvatar) }, t("mines.changeAvatar")),
  items: [
    menuSwitch("sound", t("mines.sound"), audioSettings.sound, (on) => setAudio("sound", on)),
    menuSwitch("music", t("mines.music"), audioSettings.music, (on) => setAudio("music", on)),
    menuItem("shield", t("mines.seeds.title"), () => seeds.showDialog()),
    menuItem("book", t("mines.rules.title"), () => state.config && showRules(state.config, currency)),
    menuItem("history", t("mines.history.title"), () => showHistory(loadHistory, shell, checks)),
  ],
});

// A tab in another currency may have used the seeds meanwhile.
whenShown(() => state.online && refreshSeeds());

byId("controls").addEventListener("submit", () => {
  if (action.getAttribute("aria-disabled") === "true") return;
  if (inGame()) move("payout");
  else play();
});

function inGame() {
  return state.round?.status === "in-game";
}

/** @type {import("./types.js").LoadHistory} */
function loadHistory(payload) {
  return socket.call("get-game-history", payload);
}

async function synchronize() {
  try {
    const [config, round, nextSeeds] = await Promise.all([
      socket.call("get-game-config"),
      socket.call("get-game-state"),
      socket.call("get-game-seeds"),
    ]);
    configure(config);
    seeds.commit(nextSeeds);
    if (inGame() && round.status !== "in-game") toast(t("mines.endedAway"));
    if (state.round) shell.payments.refresh();
    state.online = true;
    shell.setConnected(true);
    adopt(round);
    await shell.reveal();
    if (state.linkedRound !== null) showPastRound(state.linkedRound, loadHistory, shell, checks);
    state.linkedRound = null;
  } catch (error) {
    if (error instanceof ConnectionLost) return;
    toastError(error);
    // Connecting again would not mend a fault of this page's, only pass it off as the network's.
    if (error instanceof Refused) socket.reconnect();
  }
}

/** @param {Config} config */
function configure(config) {
  const isFirst = !state.config;
  state.config = config;
  amount.configureBet(currency, config);
  if (!isFirst) return render();
  const last = store.get(lastBetKey);
  amount.set(minor(last?.amount ?? config.defaultBetAmount));
  if (last) bombs.set(last.minesCount);
}

/** Should it fail, the next connection asks again. */
function refreshSeeds() {
  return socket.call("get-game-seeds").then(
    (next) => seeds.commit(next),
    () => {},
  );
}

/** No push tells of a new win cap, which holds for the round that has just begun. */
function refreshConfig() {
  socket.call("get-game-config").then(
    (config) => config.maxWinAmount === state.config?.maxWinAmount || configure(config),
    () => {},
  );
}

function changeAvatar() {
  chooseAvatar(state.avatarId, (gameAvatar) => socket.emit("changeGameAvatar", { gameAvatar }));
}

/** Setting up the next bet clears the last one's board. */
function onBetChanged() {
  refusal.clear();
  if (!inGame() && !state.busy && !state.exploding) state.round = null;
  render();
}

async function play() {
  const grant = freeBets.next;
  const stake = grant ? minor(grant.betAmount) : await amount.read();
  const minesCount = stake === null ? null : bombs.read();
  if (stake === null || minesCount === null) return;
  const bet = { amount: toDecimal(stake, currency.decimals), minesCount };
  if (!grant) store.set(lastBetKey, bet);
  const byKeyboard = document.activeElement?.matches(":focus-visible");
  const { userSeed, sealed } = seeds;
  checks.remember(sealed.nonce, { hash: sealed.hash });
  const isTaken = await move("play", {
    gameType: GAME_MODE,
    amount: bet.amount,
    currency: currency.code,
    value: { minesCount },
    bonusId: grant?.bonusId ?? null,
    userSeed,
  });
  // Only now: after a refusal, another device may play this nonce with choices of its own.
  if (isTaken) checks.remember(sealed.nonce, { hash: sealed.hash, clientSeed: userSeed, mines: minesCount });
  if (!inGame()) return;
  refreshConfig();
  byId("grid").scrollIntoView({ block: "nearest" });
  if (byKeyboard) grid.focus();
}

/** @param {number} cell */
function step(cell) {
  state.opening = cell;
  move("step", { cellPosition: cell });
}

/**
 * @param {"play" | "step" | "payout"} name
 * @param {object} [payload]
 * @returns {Promise<boolean>} whether the server made it
 */
async function move(name, payload) {
  let isMade = false;
  state.busy = true;
  refusal.clear();
  render();
  try {
    const round = await socket.call(name, payload);
    isMade = true;
    announce(round, currency);
    adopt(round);
    if (name !== "step" || round.status !== "in-game") refreshSeeds();
  } catch (error) {
    if (name === "play" && !inGame() && !(error instanceof ConnectionLost)) refusal.show(error);
    else toastError(error);
  }
  state.busy = false;
  state.opening = null;
  render();
  return isMade;
}

/** @param {Round | {status: "none"}} round */
function adopt(round) {
  const hasEnded = inGame() && (round.status === "win" || round.status === "lose");
  if (inGame() !== (round.status === "in-game")) {
    shell.restrictions.markStale();
    tellSite(round);
  }
  state.round = round.status === "none" ? null : round;
  if (round.status === "in-game") {
    if (!round.bet.bonusId && state.ownStake === null) amount.set(minor(round.bet.amount));
    if (bombs.count !== round.minesCount) bombs.set(round.minesCount);
  }
  if (round.status === "win" && round.gameId) shell.payments.expect(round.gameId);
  state.mark = null;
  if (round.status === "win" || round.status === "lose") {
    const proof = checks.check(round);
    state.mark = proofLink(proof, t("mines.check.thisRound"), t("mines.check.short"));
    warnOfMismatch(proof, t("mines.round", { id: String(round.gameId) }));
  }
  if (hasEnded) finish(round.status === "lose");
  render();
}

/**
 * A round has no id until it ends, and one that was called off comes with none at all.
 * @param {Round | {status: "none"}} round one that has just begun or ended
 */
function tellSite(round) {
  if (round.status === "in-game") shell.roundStarted({ amount: minor(round.bet.amount) });
  else if (round.status === "none") shell.roundEnded({ payout: 0n });
  else shell.roundEnded({ roundId: round.gameId, payout: minor(round.winAmount) });
}

/** @param {boolean} lost */
async function finish(lost) {
  state.exploding = lost;
  if (lost) await animationPause(EXPLOSION_MS);
  state.exploding = false;
  render();
  if (grid.hasFocus) action.focus({ preventScroll: true });
}

/** While a free bet is in play or next, the field shows its stake, and afterwards the player's own again. */
function showFreeStake() {
  const { round } = state;
  const free = round && inGame() ? round.bet.bonusId && round.bet.amount : freeBets.next?.betAmount;
  if (free) {
    state.ownStake ??= amount.peek() ?? minor(free);
    amount.show(minor(free));
  } else if (state.ownStake !== null) {
    amount.show(round && inGame() ? minor(round.bet.amount) : state.ownStake);
    state.ownStake = null;
  }
  return Boolean(free);
}

function render() {
  const { config, round, online, busy, exploding, opening } = state;
  if (!config) return;
  const locked = inGame() || busy;
  amount.element.disabled = showFreeStake() || locked;
  bombs.element.disabled = locked;
  freeBets.render(locked);
  grid.render({ round, exploding, opening, canStep: online && !busy && inGame() });
  renderOutcome(inGame() || exploding ? null : round, currency, shell.payments.isPending(round?.gameId ?? 0));

  const minesCount = round?.minesCount ?? bombs.count;
  const hits = round ? round.openedCells.length - (round.status === "lose" ? 1 : 0) : 0;
  const stakeText = round?.bet.amount ?? freeBets.next?.betAmount;
  const stake = stakeText ? minor(stakeText) : (amount.peek() ?? 0n);
  // A finished round keeps the cap that it was played under.
  if (!round || inGame()) state.grantCap = freeBets.leftToWin(round ? round.bet.bonusId : freeBets.next?.bonusId);
  const maxWin = minor(config.maxWinAmount);
  const cap = state.grantCap !== null && state.grantCap < maxWin ? state.grantCap : maxWin;
  const rungs = rungsFor(config.multipliers[minesCount], minesCount, stake, cap);
  renderLadder(rungs, hits, currency);
  renderProspects(rungs, inGame() ? hits : 0, currency);
  fill(byId("stars-left"), CELLS - minesCount - hits);
  fill(byId("bomb-count"), minesCount);

  const isStopped = !inGame() && shell.restrictions.forbid({ free: freeBets.next !== null });
  renderAction(!online || busy || exploding || isStopped || (inGame() && hits === 0));
  setAttributes(byId("grid"), { "data-meaning": inGame() ? "round" : "none" });
  const prompt = inGame() ? hits === 0 && t("mines.hint.pick") : state.mark;
  const hint = isStopped ? t("mines.hint.stopped") : round ? prompt : t("mines.hint.play");
  // Putting the link back would take its focus.
  if (hint !== byId("hint").firstChild) fill(byId("hint"), hint);
}

/**
 * The main button says what a press will cost or pay.
 * @param {boolean} isDisabled
 */
function renderAction(isDisabled) {
  const { round, exploding } = state;
  const grant = freeBets.next;
  const cost = grant ? grant.betAmount : amount.peek();
  if (round && inGame()) {
    const amount = formatMoney(round.winAmount, currency);
    fill(action, round.openedCells.length > 0 ? t("mines.cashOutAmount", { amount }) : t("mines.cashOut"));
  } else {
    const amount = h("bdi", { id: "action-stake" }, cost !== null && formatMoney(cost, currency));
    fill(action, h("span", {}, grant ? tNodes("mines.playFreeFor", { amount }) : tNodes("mines.playFor", { amount })));
  }
  setAttributes(action, {
    "aria-label": inGame() ? null : grant ? t("mines.playFree") : t("common.play"),
    "aria-disabled": isDisabled,
    "data-meaning": inGame() || exploding ? "cash-out" : grant ? "free-bet" : "bet",
  });
}
