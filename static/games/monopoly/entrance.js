// Before a table: choosing a name and colour, then creating one or joining one.

import { AmountField } from "../../shared/amount-field.js";
import { api, ApiError } from "../../shared/api.js";
import { byId, fill, h, setAttributes } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { formatMoney, toDecimal, toMinor } from "../../shared/money.js";
import { wordsFor } from "../../shared/refusal-words.js";
import { browserStore } from "../../shared/storage.js";
import { t, tNodes } from "../../shared/text.js";
import { button, codeInput, field, hint, notice, switchInput } from "../../shared/widgets.js";
import { switchCurrency } from "../../shell/account.js";
import { showHistory } from "./history.js";
import { publicTables, seatList } from "./listings.js";
import { listNames } from "./names.js";
import { rememberRoom } from "./proof.js";
import { splitTable } from "./split.js";
import { MAX_SEATS, TOKEN_COLORS } from "./table.js";

/** @import { Shell } from "../../shell/shell.js" */
/** @typedef {import("./split.js").Split & {gameId: string, started: boolean, stakeAmount: string, currency: string | null, hashedServerSeed: string, players: {name: string, bot?: boolean}[]}} Room */
/** @typedef {(request: object) => void} Sit */

const MAX_NAME_LENGTH = 32;
const TYPING_PAUSE_MS = 250;

/**
 * @param {Shell} shell
 * @param {object} options
 * @param {string | null} options.invitedTo
 * @param {Sit} options.onSit
 * @param {(identity: object) => void} options.onPractice
 * @param {(seat: import("./open-seats.js").OpenSeat) => void} options.onResume
 * @param {(Node | false)[]} options.notes
 * @returns {() => void} starts a practice game, as its button does
 */
export function showEntrance(shell, { invitedTo, onSit, onPractice, onResume, notes }) {
  const identity = identityFields(shell);
  /** @type {Sit} */
  const sit = (request) => onSit({ ...request, ...identity.read() });
  const practice = () => onPractice(identity.read());
  const join = joinPanel(shell, sit, invitedTo);
  const listed = publicTables(shell, (room) => {
    rememberRoom(room);
    if (room.currency) join.show(room.gameId);
    else sit({ type: "JOIN_GAME", gameId: room.gameId });
  });
  const alone = h(
    "div",
    { class: "row wrap alone" },
    button({ onclick: practice }, icon("play"), t("monopoly.entrance.practice")),
    button({ onclick: () => showHistory(shell) }, icon("history"), t("monopoly.history.title")),
  );
  const columns = [
    h("div", { class: "stack" }, createPanel(shell, sit), alone),
    h("div", { class: "stack" }, invitedTo ? [join.element, listed] : [listed, join.element]),
  ];
  fill(
    byId("entrance"),
    notes,
    seatList(shell, onResume, shell.isLaunched ? invitedTo : null),
    h(
      "section",
      { class: "panel identity", "aria-label": t("monopoly.entrance.piece") },
      // Lazy, so that a phone, which hides it, does not fetch it.
      h("img", { loading: "lazy", src: "/games/monopoly/cover.svg", alt: "", width: 360, height: 220 }),
      identity.element,
    ),
    invitedTo ? columns.reverse() : columns,
  );
  return practice;
}

/** @param {Shell} shell */
function identityFields({ session }) {
  const nickname = [...(session?.user.nickname ?? "")].slice(0, MAX_NAME_LENGTH).join("");
  const saved = browserStore.get("monopoly.identity");
  const own = saved?.userId === session?.user.userId ? saved : null;
  const colors = Object.entries(TOKEN_COLORS);
  const initialColor = own?.colorCode ?? colors[Math.floor(Math.random() * colors.length)][1];
  const name = h("input", {
    class: "input",
    maxlength: MAX_NAME_LENGTH,
    autocomplete: "nickname",
    dir: "auto",
    value: own?.playerName ?? nickname,
  });
  const swatches = colors.map(([color, value]) =>
    h("input", {
      type: "radio",
      name: "color",
      class: "swatch",
      value,
      "aria-label": t(`monopoly.color.${color}`),
      "--player": value,
      checked: value === initialColor,
    }),
  );
  const element = h(
    "div",
    { class: "stack" },
    field(t("monopoly.entrance.name"), name).element,
    h("fieldset", {}, h("legend", { class: "label" }, t("monopoly.entrance.color")), h("div", { class: "row swatches" }, swatches)),
  );
  const read = () => {
    const identity = {
      playerName: name.value.trim() || nickname,
      colorCode: swatches.find((swatch) => swatch.checked)?.value,
    };
    browserStore.set("monopoly.identity", { ...identity, userId: session?.user.userId });
    return identity;
  };
  return { element, read };
}

/**
 * @param {Shell} shell
 * @param {Sit} sit
 */
function createPanel(shell, sit) {
  const { currency, terms: limits } = shell;
  const amount = new AmountField(t("monopoly.create.stake"), { onChange: stakeChanged });
  const split = h("div");
  const terms = h("div", { class: "stack" }, amount.element, split);
  const freeNote = h("p", { class: "muted" }, t("monopoly.create.freeNote"));
  const submit = button({ type: "submit", class: "primary large" });
  const quick = button({ class: "go large", onclick: () => request({ type: "QUICK_MATCH" }) });
  const isPublic = switchInput({});
  const onsubmit = () => request({ type: "CREATE_GAME", public: isPublic.checked });
  const modes = [false, true].map((mode) =>
    button({ disabled: mode && !limits, onclick: () => choose(mode) }, mode ? t("monopoly.staked") : t("monopoly.free")),
  );
  let staked = false;
  /** @type {bigint | null} the stake whose split is on screen */
  let explained = null;
  let timer = 0;

  /** @param {boolean} mode */
  function choose(mode) {
    staked = mode;
    modes.forEach((element, index) => setAttributes(element, { "aria-pressed": Boolean(index) === staked }));
    for (const each of [submit, quick]) setAttributes(each, { "data-meaning": staked ? "pay" : "free" });
    terms.hidden = !staked;
    freeNote.hidden = staked;
    stakeChanged();
  }

  function stakeChanged() {
    const stake = staked ? amount.peek() : null;
    if (stake === null) {
      fill(submit, staked ? t("monopoly.create.stakedTable") : t("monopoly.create.freeTable"));
      fill(quick, t("monopoly.create.quick"));
    } else {
      fill(submit, t("monopoly.create.andPay", { stake: formatMoney(stake, currency) }));
      fill(quick, t("monopoly.create.quickFor", { stake: formatMoney(stake, currency) }));
    }
    if (stake === explained) return;
    explained = null;
    split.classList.add("stale");
    clearTimeout(timer);
    if (stake !== null) timer = setTimeout(() => explain(stake), TYPING_PAUSE_MS);
  }

  /** @param {bigint} stake */
  async function explain(stake) {
    try {
      const reply = await api(
        `/api/monopoly/split?currency=${currency.code}&stakeAmount=${toDecimal(stake, currency.decimals)}`,
      );
      if (amount.peek() !== stake) return;
      explained = stake;
      fill(split, splitTable(reply, currency));
    } catch (error) {
      fill(split, notice("bad", wordsFor(error)));
    }
    split.classList.remove("stale");
  }

  /** @param {object} fields */
  async function request(fields) {
    if (!staked) return sit(fields);
    const stake = await amount.read();
    if (stake === null) return;
    // Nobody pays for a split that they have not been shown.
    if (stake !== explained) return explain(stake);
    sit({ ...fields, stakeAmount: toDecimal(stake, currency.decimals) });
  }

  if (limits) {
    amount.configureBet(currency, limits);
    amount.show(toMinor(limits.betPresets[1] ?? limits.defaultBetAmount, currency.decimals));
  }
  choose(false);
  const kind = h("div", { class: "choices even", role: "group", "aria-label": t("monopoly.create.kind") }, modes);
  return h(
    "form",
    { class: "panel stack", "aria-label": t("monopoly.create.title"), novalidate: true, onsubmit },
    h("h2", {}, t("monopoly.create.title")),
    kind,
    freeNote,
    terms,
    quick,
    hint(t("monopoly.create.quickNote")),
    h("label", { class: "row spread" }, t("monopoly.create.public"), isPublic),
    submit,
  );
}

/**
 * @param {Shell} shell
 * @param {Sit} sit
 * @param {string | null} invitedTo
 */
function joinPanel(shell, sit, invitedTo) {
  const input = codeInput({ value: invitedTo, autocapitalize: "characters" });
  const code = field(t("monopoly.join.code"), input, {
    wrapper: h("div", { class: "row" }, input, button({ type: "submit" }, t("monopoly.join.find"))),
  });
  const found = h("div", { class: "stack" });
  const ask = () =>
    fill(
      found,
      h("p", { class: "muted" }, t("monopoly.join.hint")),
    );

  async function find() {
    ask();
    const gameId = /(?:^|table=)([0-9a-f]{8})(?:$|[&#])/i.exec(input.value.trim())?.[1];
    if (!gameId) return code.setError(t("monopoly.join.badCode"));
    try {
      const room = await api(`/api/monopoly/rooms/${gameId}`);
      rememberRoom(room);
      fill(found, describeRoom(shell, room, sit));
    } catch (error) {
      code.setError(
        error instanceof ApiError && error.status === 404
          ? t("monopoly.join.noTable")
          : wordsFor(error),
      );
    }
  }

  input.addEventListener("input", ask);
  if (invitedTo) find();
  else ask();
  const element = h(
    "form",
    { class: "panel stack", "aria-label": t("monopoly.join.title"), onsubmit: find },
    h("h2", {}, invitedTo ? t("monopoly.join.invited") : t("monopoly.join.title")),
    code.element,
    found,
  );
  /** @param {string} gameId */
  const show = (gameId) => {
    input.value = gameId;
    code.setError("");
    find().then(() => element.scrollIntoView({ block: "nearest" }));
  };
  return { element, show };
}

/**
 * @param {Shell} shell
 * @param {Room} room
 * @param {Sit} sit
 */
function describeRoom(shell, room, sit) {
  const players = h("span", {}, listNames(room.players));
  const seated = h("p", { class: "seated muted" }, tNodes("monopoly.join.seated", { players }));
  if (room.started) return [seated, notice("warn", t("monopoly.join.started"))];
  if (room.players.length >= MAX_SEATS) return [seated, notice("warn", t("monopoly.join.full"))];
  const join = { type: "JOIN_GAME", gameId: room.gameId };
  const hash = h("code", { dir: "ltr" }, room.hashedServerSeed);
  const seal = hint(tNodes("monopoly.sealedSeed", { hash }));
  if (!room.currency) return [seated, seal, button({ class: "go large", onclick: () => sit(join) }, t("monopoly.join.forFree"))];

  const { session } = shell;
  const currency = shell.currencyOf(room.currency);
  const stake = formatMoney(room.stakeAmount, currency);
  if (currency.code === shell.currency.code) {
    const pay = () => sit({ ...join, stakeAmount: room.stakeAmount });
    const confirm = button({ class: "go large", "data-meaning": "pay", onclick: pay }, t("monopoly.join.andPay", { stake }));
    return [seated, splitTable(room, currency), seal, confirm];
  }
  // A launched player's account and currency are the casino's to change.
  const kind = shell.isLaunched ? null : session?.user.kind;
  return [
    seated,
    notice("warn", t("monopoly.join.otherCurrency", { stake, currency: shell.currency.code })),
    kind === "registered" &&
      session &&
      button({ onclick: () => switchCurrency(session, currency.code) }, t("monopoly.join.switch", { currency: currency.code })),
    kind === "guest" && button({ onclick: () => shell.signIn("login") }, t("common.logIn")),
  ];
}
