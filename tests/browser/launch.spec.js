// Launch links, and framing by a casino's own site.

import { expect, expectBalance, press, test } from "./support/fixtures.js";
import { open } from "./support/mines.js";
import { openSite } from "./support/site.js";
import { withWallet } from "./support/wallet.js";

const heard = (page, type) => page.evaluate((wanted) => window.heard.filter((message) => message.type === wanted), type);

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

test("a launched guest finds no lobby and no sign-up, only the way back", async ({ page, openCasino, watch }) => {
  watch.allow(/status of 401/);
  const casino = await openCasino({ DEMO__ENABLED: false });
  const returnUrl = "https://casino.example/games";
  await page.goto((await casino.call("POST", "/api/operator/launch", { game: "mines", demo: true, returnUrl })).url);
  await expect(page).toHaveURL(casino.url("/mines"));
  await page.reload();
  await press(page, "24 bombs");
  await press(page, "Play");
  await open(page, 1);
  const check = await page.locator("a[data-proof]").first().getAttribute("href");
  await press(page, "Menu");
  await expect(page.getByRole("link", { name: "Back to the casino", exact: true })).toHaveAttribute("href", returnUrl);
  await expect(page.getByRole("button", { name: /Log in|Log out|Create account/ })).toHaveCount(0);
  for (const route of ["/verify", "/"]) {
    await page.goto(casino.url(route));
    await expect(page.locator("#brand")).toHaveAttribute("href", returnUrl);
  }
  await expect(page.getByRole("heading", { name: "Your games are at your casino" })).toBeVisible();

  const tab = await page.context().newPage();
  await tab.goto(casino.url(check));
  await expect(tab.getByText("The server seed matches its hash.")).toBeVisible();
  await expect(tab.getByRole("link")).toHaveCount(0);
  await tab.goto(casino.url("/"));
  await expect(tab.getByRole("heading", { name: "Your games are at your casino" })).toBeVisible();
});

test("a framed game tells its casino of rounds, and offers a deposit and the way back", async ({ page, openCasino, watch }) => {
  watch.allow(/status of 401/);
  const site = await openSite();
  const casino = await openCasino({ WEB__ALLOWED_ORIGINS: site.origin });
  const { url, playerId } = await casino.launch({ game: "mines", funds: "3" });
  await page.goto(site.framing(url));
  const game = page.frameLocator("iframe");
  await game.getByLabel("Bet amount").fill("5");
  await press(game, "Play");
  await press(game, "Deposit");
  await game.getByLabel("Bet amount").fill("2");
  await press(game, "24 bombs");
  await press(game, "Play");
  const payout = (await open(game, 1)) ? "47.50" : "0.00";
  await expect.poll(() => heard(page, "round-ended")).toHaveLength(1);
  const round = { source: "croupier", game: "mines", roundId: expect.any(String), currency: "USD" };
  expect(await heard(page, "round-started")).toEqual([{ ...round, type: "round-started", roundId: null, amount: "2.00" }]);
  expect(await heard(page, "round-ended")).toEqual([{ ...round, type: "round-ended", payout }]);
  expect(await heard(page, "balance")).toContainEqual({ source: "croupier", type: "balance", balance: "1.00", currency: "USD" });

  await casino.call("DELETE", `/api/operator/players/${playerId}/sessions`);
  await press(game, "Back to the casino");
  for (const type of ["ready", "deposit", "exit"]) await expect.poll(() => heard(page, type)).toHaveLength(1);
});

test("the operator's wallet is asked again for the parent and on coming into view, at a bounded rate", async ({ page, openCasino }) => {
  const site = await openSite();
  const { wallet, link } = await withWallet(openCasino, { settings: { WEB__ALLOWED_ORIGINS: site.origin } });
  let asked = 0;
  page.on("request", (request) => request.url().endsWith("/balance/refresh") && asked++);
  await page.goto(site.framing(link("mines", "alice")));
  const [game] = page.mainFrame().childFrames();
  await expect(game.locator("#main")).toBeVisible();
  // The frame's own message has neither the parent's origin nor its window.
  const isFetched = await game.evaluate(async () => {
    const [realFetch, paths] = [window.fetch, []];
    window.fetch = (request) => paths.push(request.url) && realFetch(request);
    postMessage({ type: "refresh-balance" }, location.origin);
    postMessage("delivered", location.origin);
    await new Promise((resolve) => addEventListener("message", ({ data }) => data === "delivered" && resolve()));
    return paths.some((path) => path.endsWith("/balance/refresh"));
  });
  expect(isFetched).toBe(false);

  for (const balance of ["1 001.00", "1 002.00"]) {
    wallet.add("alice", 100n);
    await page.evaluate((origin) => {
      for (let count = 0; count < 20; count++) frames[0].postMessage({ type: "refresh-balance" }, origin);
    }, new URL(game.url()).origin);
    await expectBalance(game, balance);
  }
  wallet.add("alice", 100n);
  await game.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expectBalance(game, "1 003.00");
  expect(asked).toBeLessThanOrEqual(5);
});
