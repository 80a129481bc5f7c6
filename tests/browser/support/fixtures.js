// Every page that a test opens is watched: a console error, or a request to another host, fails the test.

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { Casino } from "./casino.js";

export { expect };
export const MARKUP = "<img src=x onerror=alert(1)>";
export const PHONE = { width: 360, height: 740 };
/** What Chromium itself logs while the server cannot be reached. */
export const NETWORK_DOWN = /net::ERR_|WebSocket connection to .* failed/;

export const test = base.extend({
  /** A server shared by the tests that need no settings of their own. */
  casino: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      // The turn limit keeps the rare endless game short.
      const casino = await Casino.open({ MONOPOLY__MAX_TURNS: 150 });
      await use(casino);
      await casino.close();
    },
    { scope: "worker" },
  ],

  /** Starts a server for this test alone. */
  openCasino: async ({ watch }, use) => {
    const opened = [];
    await use(async (settings, binary) => opened[opened.push(await Casino.open(settings, binary)) - 1]);
    watch.finish();
    for (const casino of opened) await casino.close();
  },

  watch: [
    async ({ context }, use) => {
      const problems = [];
      const allowed = [];
      let finished = false;
      const report = (text) => finished || problems.push(text);
      const watch = {
        allow: (pattern) => allowed.push(pattern),
        finish: () => (finished = true),
        add(watched) {
          watched.on("console", (message) => message.type() === "error" && report(message.text()));
          watched.on("weberror", (error) => report(error.error().stack));
          watched.on("dialog", (dialog) => report(`A script opened a dialog: ${dialog.message()}`) && dialog.dismiss());
          watched.on(
            "request",
            (request) => new URL(request.url()).hostname === "127.0.0.1" || report(`Another host: ${request.url()}`),
          );
        },
      };
      watch.add(context);
      await use(watch);
      expect(problems.filter((problem) => !allowed.some((pattern) => pattern.test(problem)))).toEqual([]);
    },
    { auto: true },
  ],

  /** Another person's browser, on a phone. */
  friend: async ({ browser, watch }, use) => {
    const context = await browser.newContext({ viewport: PHONE, reducedMotion: "reduce" });
    watch.add(context);
    await use(await context.newPage());
    await context.close();
  },
});

/** Nothing serious for axe, and nothing wider than the screen. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"], preload: false })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth)).toBe(
    0,
  );
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export async function fromMenu(page, item) {
  await press(page, "Menu");
  await press(page.getByRole("dialog", { name: "Menu" }), item);
}

/** `text` is written with plain spaces between thousands. */
export const expectBalance = (page, text) => expect(page.locator("#balance")).toHaveText(text);

/** Follows a Check link and expects both of the verifier's checks to pass. */
export async function expectVerified(page, link) {
  const [verifier] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  await expect(verifier.getByText("The server seed matches its hash.")).toBeVisible();
  await expect(verifier.getByText("The result is the one the game reported.")).toBeVisible();
  return verifier;
}
