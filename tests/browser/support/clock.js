// Time: the page's, which a test can run or stop, and the server's, which it can only keep away from midnight.

/** Less than a page waits for an answer, so that running its clock breaks off no request. */
const STEP_MS = 5000;

/** Runs the page's clock until the server has answered a report of at least `ms` of play. */
export async function playFor(page, ms) {
  const reports = [];
  page.on("request", (request) => request.url().endsWith("/api/user/activity") && request.postData() && reports.push(request));
  for (let reportedMs = 0; reportedMs < ms; ) {
    await page.clock.runFor(STEP_MS);
    for (const report of reports.splice(0)) if ((await report.response())?.ok()) reportedMs = report.postDataJSON().playedMs;
  }
}

/** Stops the page's installed clock, so that a second tap is as quick on a busy machine as a finger's. */
export async function stopClock(page) {
  // The clock can only be stopped at a time to come, and on a busy machine that time may have passed meanwhile.
  const stop = async () => page.clock.pauseAt((await page.evaluate(() => Date.now())) + STEP_MS);
  await stop().catch(stop);
}

/** Settings under which a colour period of a whole day leaves a test all the time it needs. */
export const FAR_FROM_MIDNIGHT = { COLOR__UTC_OFFSET: new Date().getUTCHours() >= 22 ? "+06:00" : "+00:00" };
/** The classic table has such a period. */
export const ALL_DAY = { ...FAR_FROM_MIDNIGHT, COLOR__PERIOD_SECONDS: 86_400, COLOR__BETTING_SECONDS: 86_399 };
