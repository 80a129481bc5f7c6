import { DAY_MS } from "../../shared/time.js";

/** @typedef {{from: string, to: string}} Days both included, as `YYYY-MM-DD` */

/**
 * @param {string} today
 * @param {number} [count]
 * @returns {Days}
 */
export const lastDays = (today, count = 30) => ({
  from: new Date(Date.parse(today) - (count - 1) * DAY_MS).toISOString().slice(0, 10),
  to: today,
});
