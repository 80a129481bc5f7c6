// What a first visit downloads, headers included, and what a second one does not.

import { expect, press, test } from "./support/fixtures.js";
import { playUntil } from "./support/mines.js";

const BUDGET_BYTES = 150_000;
const MOST_REQUESTS = 15;

/** Each goes far enough to need all of its page's pictures. */
const VISITS = {
  "/": (page) => expect(page.getByText("No account needed")).toBeVisible(),
  "/mines": (page) => press(page, "24 bombs").then(() => playUntil(page, "bomb")),
  "/color": (page) => expect(page.getByRole("timer")).toBeVisible(),
  "/monopoly": (page) =>
    press(page, "Create free table").then(() => expect(page.locator("#spaces img")).toHaveCount(14)),
  "/verify": (page) => expect(page.getByLabel("Server seed")).toBeVisible(),
};

for (const [route, visit] of Object.entries(VISITS)) {
  test(`${route} loads under 150 KB, behind a strict policy`, async ({ page, casino }) => {
    const requests = [];
    page.on("request", (request) => request.url().startsWith("http") && requests.push(request));
    const response = await page.goto(casino.url(route));
    await visit(page);
    await page.waitForLoadState("networkidle");
    const sizes = await Promise.all(requests.map((request) => request.sizes()));
    const bytes = sizes.reduce((total, size) => total + size.responseHeadersSize + size.responseBodySize, 0);
    console.log(`${route}: ${bytes} bytes in ${requests.length} requests`);
    expect(bytes).toBeLessThan(BUDGET_BYTES);
    expect(response.headers()["content-security-policy"]).toMatch(
      /^default-src 'none'; script-src 'self'; style-src 'self';/,
    );
  });
}

for (const game of ["mines", "color", "monopoly"]) {
  test(`a launch of ${game} takes at most 15 requests, and the next fetches no file`, async ({ page, casino }) => {
    let requests = [];
    // Monopoly's entrance asks for its lists again every two seconds, which a slow launch outlasts.
    const isRefresh = (url) => /\/api\/monopoly\/(rooms|seats)/.test(url) && requests.includes(url);
    page.on("request", (request) => request.url().startsWith("http") && !isRefresh(request.url()) && requests.push(request.url()));
    page.on("websocket", (socket) => requests.push(socket.url()));
    const visit = async () => {
      requests = [];
      await page.goto((await casino.launch({ game, lang: "hi" })).url);
      await expect(page.locator("#main")).toBeVisible();
      await page.waitForLoadState("networkidle");
    };
    await visit();
    console.log(`a launch of ${game}: ${requests.length} requests`);
    expect(requests.length, requests.join("\n")).toBeLessThanOrEqual(MOST_REQUESTS);
    expect(requests.filter((url) => url.includes("/text/"))).toEqual([expect.stringContaining("/text/hi.json")]);

    await visit();
    // A file from the cache transfers nothing; one that is only checked with the server still does.
    const fetched = await page.evaluate(() =>
      performance.getEntriesByType("resource").flatMap(({ name, transferSize }) => (transferSize > 0 ? [name] : [])),
    );
    expect(fetched).toContain(casino.url("/api/auth"));
    expect(fetched.filter((url) => !url.includes("/api/"))).toEqual([]);
  });
}
