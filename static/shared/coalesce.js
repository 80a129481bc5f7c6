import { sleep } from "./sleep.js";

/**
 * Makes a task safe to ask for at any rate: its runs do not overlap, and lie at least `gapMs` apart.
 * Each call resolves with a run that began after it.
 * @param {() => Promise<unknown>} task
 * @param {number} gapMs
 */
export function coalesce(task, gapMs) {
  /** @type {Promise<unknown>} */
  let rested = Promise.resolve();
  /** @type {Promise<unknown> | null} */
  let next = null;
  const rest = () => sleep(gapMs);
  return () =>
    (next ??= rested.then(() => {
      next = null;
      const run = task();
      rested = run.then(rest, rest);
      return run;
    }));
}
