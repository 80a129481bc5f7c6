// The countdown, and the last result beside it.

import { byId, fill, h, setAttributes } from "../../shared/dom.js";
import { proofLink } from "../../shared/proof.js";
import { formatCountdown } from "../../shared/time.js";
import { COLOR_NAMES, colorChip } from "./types.js";

/** @import { Period } from "./types.js" */
/** @typedef {"open" | "paused" | "locked" | "drawing" | "waiting" | "opening" | "closed"} Phase */

const WORDS = {
  open: ["Place your bets", "Betting closes when the clock runs out."],
  paused: ["The game is paused", "No new bets are taken. Those already placed are settled as usual."],
  locked: ["Betting is closed", "The result comes when the clock runs out."],
  drawing: ["Result coming up", "The next period opens in a moment."],
  waiting: ["Waiting for the next period", "It opens when the clock runs out."],
  opening: ["Opening the table", "Its next period begins shortly."],
  closed: ["This table has closed", "Every bet on it has been settled."],
};

/** @type {Phase | undefined} */
let shownPhase;

/**
 * @param {Period | null} period
 * @param {import("../../shared/time.js").ServerClock} clock
 * @param {boolean} isOff the table will open no other period
 * @returns {Phase}
 */
export function renderClock(period, clock, isOff) {
  if (!period || (isOff && period.status === "completed")) return show(isOff ? "closed" : "opening", 0, "–");
  const untilLock = clock.millisecondsUntil(period.bettingEndTime);
  const untilEnd = clock.millisecondsUntil(period.endTime);
  /** @type {Phase} */
  let phase = "locked";
  const nextStart = period.nextStartTime ?? period.endTime;
  if (period.status === "completed" && clock.millisecondsUntil(nextStart) > 0) phase = "waiting";
  else if (period.status === "completed" || untilEnd <= 0) phase = "drawing";
  else if (period.paused) phase = "paused";
  else if (period.status === "active" && untilLock > 0) phase = "open";
  const from = phase === "locked" ? period.bettingEndTime : period.startTime;
  const to = phase === "open" ? period.bettingEndTime : period.endTime;
  const left = phase === "drawing" ? 0 : clock.millisecondsUntil(phase === "waiting" ? nextStart : to);
  return show(phase, Math.min(1, left / (Date.parse(to) - Date.parse(from))), formatCountdown(left));
}

/**
 * @param {Phase} phase
 * @param {number} share of the dial
 * @param {string} countdown
 */
function show(phase, share, countdown) {
  setAttributes(byId("period"), { "data-phase": phase, "--left": share });
  fill(byId("countdown"), countdown);
  if (phase !== shownPhase) {
    shownPhase = phase;
    fill(byId("phase"), WORDS[phase][0]);
    fill(byId("phase-note"), WORDS[phase][1]);
  }
  return phase;
}

/**
 * @param {Period | undefined} period
 * @param {import("./checks.js").Checks} checks
 */
export function renderLastResult(period, checks) {
  const element = byId("last-result");
  const proof = period && checks.check(period);
  const key = `${period?.id} ${proof?.verdict}`;
  if (element.dataset.key === key) return;
  element.dataset.key = key;
  if (!period?.winningColor || !proof) return fill(element);
  fill(
    element,
    h("span", { class: "label" }, "Last result"),
    colorChip(period.winningColor),
    h("strong", {}, COLOR_NAMES[period.winningColor]),
    proofLink(proof, "Check the last result", "Check"),
  );
}
