// Times a launch link until its game can be played, over a slow link. See docs/performance.md.
// Usage: CROUPIER_BIN=target/release/croupier node benches/first-load.js [--free-handshake] [--list] [--passes 3]

import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { Casino } from "../tests/browser/support/casino.js";
import { systemChromium } from "../tests/browser/support/chromium.js";
import { slowLink } from "./slow-link.js";

const ROUND_TRIP_MS = 300;
const BITS_PER_SECOND = 1_600_000;
/** Each game's main button, once it can be pressed. */
const READY = {
  mines: '#action[aria-disabled="false"]',
  color: '.pick[aria-disabled="false"]',
  monopoly: "#entrance button.primary:enabled",
};

const { values: options } = parseArgs({
  options: { "free-handshake": { type: "boolean" }, list: { type: "boolean" }, passes: { type: "string", default: "3" } },
});

/** @param {number[]} figures */
const median = (figures) => figures.toSorted((a, b) => a - b)[Math.floor(figures.length / 2)];

/**
 * A new launch link, in a new tab, on new connections.
 * @param {import("@playwright/test").BrowserContext} context which holds the cache
 * @param {keyof READY} game
 */
async function visit(context, game) {
  const url = new URL((await casino.launch({ game, table: game === "color" ? "all_day" : undefined })).url);
  url.port = String(link.port);
  const page = await context.newPage();
  await page.addInitScript((selector) => {
    window.readyMs = new Promise(function check(resolve) {
      if (document.querySelector(selector)?.checkVisibility()) resolve(performance.now());
      else requestAnimationFrame(() => check(resolve));
    });
  }, READY[game]);
  // Requests that follow readiness count too.
  await page.goto(url.href, { waitUntil: "networkidle" });
  await page.locator(READY[game]).first().waitFor();
  const readyMs = await page.evaluate(() => window.readyMs);
  await page.close();
  return { readyMs, ...link.hangUp() };
}

/** @param {Awaited<ReturnType<visit>>[]} visits */
function summary(visits) {
  const [ms, requests, bytes] = [(one) => one.readyMs, (one) => one.requests.length, (one) => one.bytes].map((figure) =>
    median(visits.map(figure)),
  );
  return `${(ms / 1000).toFixed(2)} s | ${requests} | ${Math.round(bytes / 1000)}`;
}

/** @param {Awaited<ReturnType<visit>>} visit */
const timeline = ({ requests }) =>
  requests.map(({ path, sentAt }) => `${(sentAt - requests[0].sentAt).toFixed(0).padStart(6)} ms  ${path}`).join("\n");

const casino = await Casino.open();
const handshakeMs = options["free-handshake"] ? 0 : ROUND_TRIP_MS;
const link = await slowLink(Number(new URL(casino.origin).port), {
  roundTripMs: ROUND_TRIP_MS,
  bitsPerSecond: BITS_PER_SECOND,
  handshakeMs,
});
const browser = await chromium.launch(systemChromium());
try {
  // Colour must not be caught between two periods.
  const allDay = { periodDuration: 86_400, bettingDuration: 86_399 };
  await casino.call("PUT", "/api/admin/color/tables/all_day", allDay);
  console.log(`A round trip takes ${ROUND_TRIP_MS} ms, and a TCP handshake ${handshakeMs} ms. There is no TLS.\n`);
  console.log("| Game | First visit | Requests | KB | Second visit | Requests | KB |\n|---|--:|--:|--:|--:|--:|--:|");
  for (const game of Object.keys(READY)) {
    const [first, second] = [[], []];
    for (let pass = 0; pass < Number(options.passes); pass += 1) {
      const context = await browser.newContext({ viewport: { width: 360, height: 640 } });
      for (const visits of [first, second]) visits.push(await visit(context, game));
      await context.close();
    }
    console.log(`| ${game} | ${summary(first)} | ${summary(second)} |`);
    if (options.list) console.log(`${timeline(first[0])}\n\n${timeline(second[0])}`);
  }
} finally {
  await browser.close();
  link.close();
  await casino.close();
}
