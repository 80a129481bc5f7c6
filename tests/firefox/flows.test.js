// The main flows in the system's Firefox, which Playwright cannot drive. FIREFOX names another than the one on PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { Casino } from "../browser/support/casino.js";

const onPath = (name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name));
const FIREFOX = process.env.FIREFOX ?? ["firefox-esr", "firefox"].flatMap(onPath).find(existsSync);

test("a launched player plays each game in Firefox", async (t) => {
  assert.ok(FIREFOX, "Firefox is not on PATH. Install it, or set FIREFOX to its executable.");
  const casino = await Casino.open();
  t.after(() => casino.close());
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: FIREFOX,
    defaultViewport: { width: 360, height: 640 },
    // The pages need no name looked up, and Firefox's own services should reach nobody.
    extraPrefsFirefox: { "ui.prefersReducedMotion": 1, "network.dns.disabled": true },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));

  /** Resolves to the first element that has the text, and that a finger would land on. */
  const find = (selector, text = "") =>
    page.waitForFunction(
      (selector, text) =>
        [...document.querySelectorAll(selector)].find((element) => {
          if (!element.textContent.includes(text) || element.closest('[data-settling], [aria-disabled="true"]')) return false;
          element.scrollIntoView({ block: "center" });
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }),
      { polling: 50 },
      selector,
      text,
    );
  const press = async (selector, text) => (await find(selector, text)).click();
  const shown = (selector, text) => page.waitForSelector(`${selector} ::-p-text(${text})`, { visible: true });
  const launch = async (options) => page.goto((await casino.launch(options)).url);

  await t.test("a Mines round, and a dialog", async () => {
    await launch({ game: "mines" });
    await press("#action", "Play");
    await find("#balance", "99.52");
    await press('[aria-label="Cell 13"]');
    const cell = await page.waitForSelector('[aria-label="Cell 13"]:not([data-face="hidden"])');
    if ((await cell.evaluate(({ dataset }) => dataset.face)) === "star") {
      await press("#action", "Cash out");
      await find("#balance", "100.03");
    }
    await press('[aria-label="Menu"]');
    await press(".menu-item", "My transactions");
    await shown("dialog", "0.48");
    await page.keyboard.press("Escape");
    await page.waitForSelector("dialog", { hidden: true });
  });

  await t.test("a colour bet, and its toast", async () => {
    await casino.call("PUT", "/api/admin/color/tables/all_day", { periodDuration: 86_400, bettingDuration: 86_399 });
    await launch({ game: "color", table: "all_day" });
    await press(".pick");
    await shown(".toasts", "green");
    await page.waitForSelector("#bets tbody tr");
  });

  await t.test("a move against Monopoly's bots", async () => {
    await launch({ game: "monopoly" });
    await press("button", "Practice");
    await press("#center button", "Roll");
    await shown("#log", "rolled");
  });

  assert.deepEqual(errors, []);
});
