// Dates, durations and countdowns, as the page's language writes them.

import { language, locale, t } from "./text.js";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const ENDLESS_FROM_YEAR = 2200;
/** The reader's own variety of the language decides whether the day or the month comes first. */
const DATE_LOCALE = navigator.languages.find((tag) => new RegExp(`^${language}-[A-Z]{2}$`).test(tag)) ?? language;
const CALENDAR = { calendar: "gregory", numberingSystem: "latn" };
const DAY_AND_TIME = /** @type {const} */ ({ ...CALENDAR, month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
const THIS_YEAR = new Intl.DateTimeFormat(DATE_LOCALE, DAY_AND_TIME);
const OTHER_YEAR = new Intl.DateTimeFormat(DATE_LOCALE, { ...DAY_AND_TIME, year: "numeric" });

/** @param {string} iso */
export function formatDateTime(iso) {
  const time = new Date(iso);
  return (time.getFullYear() === new Date().getFullYear() ? THIS_YEAR : OTHER_YEAR).format(time);
}

/**
 * The end of a wait, in the reader's time zone and never earlier than it is.
 * @param {string} iso
 */
export function formatDeadline(iso) {
  const isSoon = Math.abs(Date.parse(iso) - Date.now()) < 600_000;
  const unitMs = isSoon ? 1000 : 60_000;
  const time = new Date(Math.ceil(Date.parse(iso) / unitMs) * unitMs);
  return time.toLocaleString(DATE_LOCALE, { ...CALENDAR, dateStyle: "medium", timeStyle: isSoon ? "medium" : "short" });
}

/**
 * A break that is meant to last for ever is stored with a year that nobody will see.
 * @param {string} iso
 */
export const isEndless = (iso) => new Date(iso).getUTCFullYear() >= ENDLESS_FROM_YEAR;

/**
 * "until" a time, for the console. A player's texts are whole sentences.
 * @param {string} iso
 */
export const formatUntil = (iso) => (isEndless(iso) ? t("time.indefinitely") : t("time.until", { until: formatDeadline(iso) }));

/**
 * Such as "7 days".
 * @param {number} count
 * @param {"second" | "minute" | "hour" | "day" | "month" | "year"} unit
 * @param {"long" | "short"} [unitDisplay]
 */
export const formatDuration = (count, unit, unitDisplay = "long") =>
  new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay }).format(count);

/** @param {string} message one of the server's, which give their times in UTC */
export const withLocalTimes = (message) =>
  message.replace(/(until )?(\d{4}-\d\d-\d\dT[\d:.]+Z)/g, (text, until, iso) =>
    isNaN(Date.parse(iso)) ? text : until ? formatUntil(iso) : formatDeadline(iso),
  );

/**
 * A countdown such as "2:05". It reads 0:00 only when the time is up.
 * @param {number} milliseconds
 */
export function formatCountdown(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const twoDigits = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes)}`}:${twoDigits(seconds)}`;
}

/** The server's time, whatever this device's clock says. */
export class ServerClock {
  #offsetMs = 0;

  /** @param {string} serverTime ISO */
  sync(serverTime) {
    this.#offsetMs = Date.parse(serverTime) - Date.now();
  }

  /**
   * Negative once the time has passed.
   * @param {string} iso
   */
  millisecondsUntil(iso) {
    return Date.parse(iso) - Date.now() - this.#offsetMs;
  }
}
