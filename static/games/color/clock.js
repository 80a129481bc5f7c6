// The countdown, and the last result beside it.

import { byId, fill, h, needsDrawing, setAttributes } from "../../shared/dom.js";
import { proofLink } from "../../shared/proof.js";
import { t } from "../../shared/text.js";
import { formatCountdown } from "../../shared/time.js";
import { colorChip, colorName } from "./types.js";

/** @import { Period } from "./types.js" */
/** @typedef {"open" | "paused" | "locked" | "drawing" | "waiting" | "opening" | "closed"} Phase */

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
  if (needsDrawing(byId("phase"), phase)) {
    fill(byId("phase"), t(`color.phase.${phase}`));
    fill(byId("phase-note"), t(`color.phaseNote.${phase}`));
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
  if (!needsDrawing(element, `${period?.id} ${proof?.verdict}`)) return;
  if (!period?.winningColor || !proof) return fill(element);
  fill(
    element,
    h("span", { class: "label" }, t("color.lastResult")),
    colorChip(period.winningColor),
    h("strong", {}, colorName(period.winningColor)),
    proofLink(proof, t("color.check.last"), t("color.check.short")),
  );
}
