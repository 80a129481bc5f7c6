const ENDLESS_FROM_YEAR = 2200;
const [THIS_YEAR, OTHER_YEAR] = /** @type {const} */ ([undefined, "numeric"]).map(
  (year) => new Intl.DateTimeFormat(undefined, { year, month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" }),
);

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
  return time.toLocaleString(undefined, { dateStyle: "medium", timeStyle: isSoon ? "medium" : "short" });
}

/**
 * "until" a time. A break that is meant to last for ever is stored with a year that nobody will see.
 * @param {string} iso
 */
export const formatUntil = (iso) =>
  new Date(iso).getUTCFullYear() >= ENDLESS_FROM_YEAR ? "indefinitely" : `until ${formatDeadline(iso)}`;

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
