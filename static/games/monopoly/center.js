// The middle of the board: whose turn it is, the die, the timer, and what this player can do.

import { animationPause, byId, fill, h, setAttributes } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { servedSite } from "../../shared/site.js";
import { t } from "../../shared/text.js";
import { formatCountdown } from "../../shared/time.js";
import { button, hint } from "../../shared/widgets.js";
import { die } from "./die.js";
import { describeOwnExit, describePlace } from "./exits.js";
import { squareName } from "./squares.js";
import { cents, formatCash, MAX_SEATS, withFee } from "./table.js";

/** @import { Table } from "./table.js" */
/** @typedef {{send: (type: string, fields?: object) => void, startGame: () => void, showDebt: () => void, showStandings: () => void}} Actions */
/** @typedef {{label: string, class?: string, unavailable?: boolean, act: () => void}} Offer */

const TUMBLE_MS = 450;
const HURRY_MS = 10_000;

const dieHolder = h("div", { class: "die-holder" });
const logo = h("img", { src: servedSite.brand.logoUrl, alt: "" });
const headline = h("h2", { "aria-live": "polite" });
const detail = hint();
const offers = h("div", { class: "offers" });
const countdown = h("span", { role: "timer" });
const timer = h("p", { class: "badge", title: t("monopoly.center.timeLeft") }, icon("clock"), countdown);
fill(byId("center"), dieHolder, timer, h("div", { class: "center-text" }, headline, detail), offers);

/** Whether the player was using the offers when they last went away. */
let hadFocus = false;

/**
 * @param {Table} table
 * @param {Actions} actions
 * @returns {[headline: string, detail: string, offers: Offer[]]}
 */
function situation(table, { send, startGame, showDebt, showStandings }) {
  const { players, pending, me, currency } = table;
  if (table.ended) return [t("monopoly.center.gameOver"), "", [{ label: t("monopoly.center.seeStandings"), class: "primary", act: showStandings }]];
  if (!table.started) {
    const ready = players.length >= 2 && players.every((player) => player.connected);
    const count = t("monopoly.center.seatsTaken", { taken: players.length, seats: MAX_SEATS });
    const isHost = table.creatorId === table.myId;
    const start = { label: t("monopoly.center.start"), class: "go", unavailable: !ready, act: startGame };
    const addBot = { label: t("monopoly.center.addBot"), unavailable: players.length === MAX_SEATS, act: () => send("ADD_BOT") };
    const offers = !isHost ? [] : currency ? [start] : [start, addBot];
    if (table.isQuick) return [ready ? t("monopoly.center.startingSoon") : t("monopoly.center.waitingForPlayers"), count, offers];
    if (!isHost) return [t("monopoly.center.waitingForHost", { player: table.nameOf(table.creatorId) }), count, offers];
    return [ready ? t("monopoly.center.ready") : t("monopoly.center.waitingForPlayers"), count, offers];
  }
  if (table.currentId !== table.myId) {
    const current = table.player(table.currentId);
    const note = table.myExit
      ? `${describeOwnExit(table.myExit.reason)} ${describePlace("out", table)}`
      : current?.connected === false
        ? t("monopoly.center.theyAreAway")
        : "";
    return [current ? t("monopoly.center.turnOf", { player: table.nameOf(current.id) }) : t("monopoly.center.nextTurn"), note, []];
  }
  if (pending?.type === "INSUFFICIENT_FUNDS") {
    return [
      t("monopoly.center.rentDue"),
      t("monopoly.center.youOwe", { amount: formatCash(withFee(pending.rentAmount)) }),
      [{ label: t("monopoly.center.raiseMoney"), class: "primary", act: showDebt }],
    ];
  }
  if (pending) {
    const { name, price, rent } = pending.block;
    const short = withFee(price) - cents(me?.poolAmt);
    const buy = {
      label: t("monopoly.center.buy", { amount: formatCash(withFee(price)) }),
      class: "go",
      unavailable: short > 0n,
      act: () => send("BUY_PROPERTY"),
    };
    const note =
      short > 0n
        ? t("monopoly.center.short", { amount: formatCash(short) })
        : t("monopoly.center.earns", { amount: formatCash(rent) });
    return [squareName(name), note, [buy, { label: t("monopoly.center.pass"), act: () => send("PASS_PROPERTY") }]];
  }
  return [
    t("monopoly.center.yourTurn"),
    "",
    table.hasRolled ? [] : [{ label: t("monopoly.center.roll"), class: "primary", act: () => send("ROLL_DICE") }],
  ];
}

/**
 * @param {Table} table
 * @param {Actions} actions
 * @param {boolean} ready false while offline or awaiting the server
 */
export function renderCenter(table, actions, ready) {
  const [title, note, available] = situation(table, actions);
  if (headline.textContent !== title) fill(headline, title);
  fill(detail, note);
  fill(dieHolder, table.lastRoll ? die(table.lastRoll) : logo);

  // The same buttons stay in place, or a chat line arriving mid-click would swallow the click.
  if (offers.dataset.meaning !== available.map((offer) => offer.label).join()) {
    offers.dataset.meaning = available.map((offer) => offer.label).join();
    if (offers.hasChildNodes()) hadFocus = offers.contains(document.activeElement);
    fill(
      offers,
      available.map((offer) => button({ class: offer.class }, offer.label)),
    );
    if (hadFocus && document.activeElement === document.body)
      offers.querySelector("button")?.focus({ preventScroll: true });
  }
  offers.querySelectorAll("button").forEach((element, index) => {
    const usable = (ready || table.ended) && !available[index].unavailable;
    setAttributes(element, { "aria-disabled": !usable });
    element.onclick = usable ? available[index].act : null;
  });
}

/** @param {number | null} milliseconds */
export function renderTimer(milliseconds) {
  timer.hidden = milliseconds === null;
  timer.classList.toggle("bad", milliseconds !== null && milliseconds < HURRY_MS);
  fill(countdown, formatCountdown(milliseconds ?? 0));
}

/** @param {number} face */
export async function tumble(face) {
  const rolled = die(face);
  rolled.classList.add("tumbling");
  fill(dieHolder, rolled);
  await animationPause(TUMBLE_MS);
}
