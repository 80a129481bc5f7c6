// What a first visit downloads, headers included.

import { expect, press, test } from "./support/fixtures.js";
import { playUntil } from "./support/mines.js";

const BUDGET_BYTES = 150_000;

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
    page.on("request", (request) => requests.push(request));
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
