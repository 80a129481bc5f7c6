// Launch links, and framing by a casino's own site.

import { once } from "node:events";
import { createServer } from "node:http";
import { expect, expectBalance, press, test } from "./support/fixtures.js";

/** A site whose one page frames the address in its query string. */
async function openSite() {
  const server = createServer((request, response) => {
    const framed = new URL(request.url, "http://127.0.0.1").searchParams.get("game") ?? "";
    response.setHeader("Content-Type", "text/html");
    response.end(
      `<link rel="icon" href="data:,"><iframe src="${encodeURI(framed)}" width="1000" height="700" allow="fullscreen"></iframe>`,
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, framing: (url) => `${origin}/?game=${encodeURIComponent(url)}` };
}

test("a launch link plays inside an allowed site's frame, and in no other", async ({ page, openCasino, watch }) => {
  const [allowed, stranger] = [await openSite(), await openSite()];
  const casino = await openCasino({ WEB__ALLOWED_ORIGINS: allowed.origin, DEMO__ENABLED: false });
  const { url } = await casino.launch({ game: "mines", returnUrl: `${allowed.origin}/home` });

  await page.goto(allowed.framing(url));
  const game = page.frameLocator("iframe");
  await expectBalance(game, "100.00");
  await press(game, "Play");
  await expectBalance(game, "99.52");
  await page.reload();
  await expect(game.getByText("Pick a cell")).toBeVisible();
  await press(game, "Menu");
  await expect(game.getByRole("link", { name: "Back to the casino" })).toHaveAttribute(
    "href",
    `${allowed.origin}/home`,
  );

  watch.allow(/frame-ancestors/);
  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.goto(stranger.framing(url));
  await refusal;
  await expect(game.locator("#balance")).toHaveCount(0);
});

test("a launch link leaves the address bar, and a reload still works", async ({ page, casino }) => {
  await page.goto((await casino.launch({ game: "monopoly", currency: "EUR" })).url);
  await expectBalance(page, "100.00");
  await expect(page).toHaveURL(casino.url("/monopoly"));
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("100.00EUR");
});

test("a launch link works where the browser refuses storage", async ({ page, casino }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    }
  });
  await page.goto((await casino.launch({ game: "mines" })).url);
  await press(page, "Play");
  await expectBalance(page, "99.52");
  await page.reload();
  await expectBalance(page, "99.52");
});

test("a dead launch link says so, and does not fall back to a guest", async ({ page, casino, watch }) => {
  watch.allow(/status of 401/);
  const { url } = await casino.launch({ game: "mines" });
  await page.goto(url.replace(/authToken=[^&]+/, `authToken=${crypto.randomUUID()}`));
  await expect(page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
  await expect(page.locator("#balance")).toHaveCount(0);
});
