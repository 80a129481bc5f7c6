// Who a page plays as, and in which currency.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { playFor } from "./support/clock.js";
import { joinStaff, submit, tab } from "./support/console.js";
import { expect, expectAccessible, expectBalance, fromMenu, press, test } from "./support/fixtures.js";

const PASSWORD = "a long password";
const header = (scope) => scope.getByRole("banner");
const hasEnded = (page) => expect(page.getByRole("heading", { name: "Your session has ended" })).toBeVisible();

test.beforeEach(({ watch }) => watch.allow(/status of 40[01]|Authentication failed/));

/** A registered player with 50 USD. */
async function register(casino) {
  const username = randomUUID().slice(0, 8);
  const { user } = await casino.call("POST", "/api/auth/register", { username, password: PASSWORD }, "");
  const { playerId } = user;
  await casino.call("POST", "/api/operator/transfers", { id: username, playerId, currency: "USD", type: "deposit", amount: 50 });
  return { username, playerId };
}

async function send(page, title, fields, action = title) {
  const dialog = page.getByRole("dialog", { name: title });
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await press(dialog, action);
}

async function logIn(page, casino, username, password = PASSWORD) {
  await page.goto(casino.url("/"));
  await press(page, "Log in");
  await send(page, "Log in", { Username: username, Password: password });
  await expect(page.getByText(`Welcome, ${username}.`)).toBeVisible();
}

async function stake(scope, amount) {
  await scope.getByLabel("Bet amount").fill(amount);
  await scope.locator("#action").click();
  await expect(scope.getByText("Pick a cell")).toBeVisible();
}

const refuseStorage = (page) =>
  page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    }
  });

test("logging out signs out every tab, and no address holds the token", async ({ page, context, casino }) => {
  const addresses = [];
  context.on("request", (request) => addresses.push(request.url()));
  context.on("page", (opened) => opened.on("websocket", (socket) => addresses.push(socket.url())));
  await logIn(page, casino, (await register(casino)).username);
  const { token } = await page.evaluate(() => JSON.parse(localStorage.getItem("croupier.session")));
  const tabs = [];
  for (const route of ["/mines", "/color", "/monopoly", "/monopoly"]) {
    tabs.unshift(await context.newPage());
    await tabs[0].goto(casino.url(route));
    await expect(tabs[0].locator("#main")).toBeVisible();
  }
  await press(tabs[0], "Create free table");
  await expect(tabs[0].locator("#table")).toBeVisible();
  await fromMenu(page, "Log out");
  for (const other of tabs) await hasEnded(other);
  expect(addresses.filter((address) => address.startsWith("ws:")).length).toBeGreaterThanOrEqual(3);
  expect(addresses.filter((address) => address.includes(token))).toEqual([]);
});

test("a new password keeps this browser playing and signs the other device out", async ({ page, context, friend, casino }) => {
  const { username } = await register(casino);
  for (const device of [page, friend]) await logIn(device, casino, username);
  const second = await context.newPage();
  for (const game of [page, second, friend]) {
    await game.goto(casino.url("/mines"));
    await expect(game.locator("#main")).toBeVisible();
  }
  await fromMenu(page, "Change password");
  await send(page, "Change password", { "Current password": "a guess", "New password": "another password" });
  await expect(page.getByLabel("Current password")).toHaveAccessibleDescription("Wrong password");
  await expectAccessible(page);
  const reloaded = second.waitForEvent("load");
  await send(page, "Change password", { "Current password": PASSWORD });
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  await hasEnded(friend);
  await reloaded;
  await stake(second, "2");
  await expectBalance(page, "48.00");
});

test("support gives a reset link and ends sessions, and an admin annuls a break", async ({ page, friend, casino }) => {
  const { username, playerId } = await register(casino);
  const { token } = await casino.call("POST", "/api/auth/login", { username, password: PASSWORD }, "");
  await casino.call("PUT", "/api/user/limits", { excludedUntil: "9999-12-31T23:59:59Z" }, token);
  await joinStaff(page, casino, `ada-${username}`, "admin");
  await page.goto(casino.url(`/console#/player/${encodeURIComponent(playerId)}`));
  await press(page, "Reset password");
  await submit(page, { Reason: "Forgot it" }, "Make a link");
  await friend.goto(await page.getByLabel("Reset link").inputValue());
  await send(friend, "Choose a new password", { "New password": "another password" }, "Set password");
  await expect(friend.getByText(`Welcome, ${username}.`)).toBeVisible();
  await expect(friend).toHaveURL(casino.url("/"));
  await press(page, "Close");

  await press(page, "Annul a break");
  await submit(page, { Reason: "A stolen phone" }, "End it in 7 days");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const { excludedUntil } = await casino.call("GET", `/api/operator/players/${playerId}/limits`);
  expect(Math.round((Date.parse(excludedUntil) - Date.now()) / 86_400_000)).toBe(7);

  await friend.goto(casino.url("/mines"));
  await expect(friend.locator("#main")).toBeVisible();
  await press(page, "End sessions");
  await submit(page, { Reason: "Asked" }, "End sessions");
  await hasEnded(friend);
});

test("a login returns to the currency last played, unless the address asks for another", async ({ page, friend, casino }) => {
  const { username } = await register(casino);
  await logIn(page, casino, username);
  await page.goto(casino.url("/mines?currency=USD"));
  await stake(page, "2");
  await logIn(friend, casino, username);
  await expect(header(friend)).toContainText("48.00USD");

  await friend.goto(casino.url("/mines?currency=demo"));
  await expect(header(friend)).toContainText("DEMO");
  await fromMenu(friend, "Change currency");
  await expect(friend.getByRole("button", { name: "USD" })).toHaveText(/48\.00.*an open Mines round/);
  await expectAccessible(friend);
  await press(friend, "USD");
  await expect(friend.getByText("Pick a cell")).toBeVisible();
  await expect(friend).toHaveURL(casino.url("/mines?currency=USD"));
});

test("neither a launch nor a guest plays in another currency than the address asks for", async ({ page, casino }) => {
  await page.goto((await casino.launch({ game: "mines" })).url);
  await expectBalance(page, "100.00");
  await page.goto(casino.url("/mines?currency=EUR"));
  await expect(page.getByRole("heading", { name: "You cannot play in EUR here" })).toBeVisible();
  await page.goto(casino.url("/mines?currency=DEMO"));
  await stake(page, "2");
  await expect(header(page)).toContainText("9 998.00DEMO");

  const tab = await page.context().newPage();
  await tab.goto(casino.url("/?currency=USD"));
  await tab.getByRole("link", { name: "Play Mines" }).click();
  await expect(tab.getByRole("heading", { name: "Log in to play in USD" })).toBeVisible();
  await expect(tab.locator("#balance")).toHaveCount(0);
});

test("a dead link for one player does not lead to the account of the one before", async ({ page, casino }) => {
  const { url } = await casino.launch({ game: "mines" });
  await page.goto(url);
  await expectBalance(page, "100.00");
  await page.goto(url.replace(/authToken=[^&]+/, `authToken=${randomUUID()}`));
  await expect(page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
  await page.goto(casino.url("/mines"));
  await expect(header(page)).toContainText("10 000.00DEMO");
});

for (const hasStorage of [true, false]) {
  test(`two frames keep their own players, ${hasStorage ? "with" : "without"} storage`, async ({ page, openCasino }) => {
    let frames = "";
    const site = createServer((_, response) =>
      response.setHeader("Content-Type", "text/html").end(`<link rel="icon" href="data:,">${frames}`),
    );
    await once(site.listen(0, "127.0.0.1").unref(), "listening");
    const origin = `http://127.0.0.1:${site.address().port}`;
    const casino = await openCasino({ WEB__ALLOWED_ORIGINS: origin });
    const balances = ["11.00", "22.00"];
    for (const funds of balances)
      frames += `<iframe src="${(await casino.launch({ game: "mines", funds })).url}" width="600" height="700"></iframe>`;
    if (!hasStorage) await refuseStorage(page);
    await page.goto(origin);
    const games = page.mainFrame().childFrames();
    for (const [index, game] of games.entries()) await expectBalance(game, balances[index]);
    for (const [index, game] of games.entries()) {
      expect(game.url()).toBe(casino.url("/mines"));
      await Promise.all([game.waitForNavigation(), game.evaluate(() => location.reload())]);
      await expectBalance(game, balances[index]);
      await Promise.all([game.waitForNavigation(), game.evaluate(() => location.assign("/monopoly"))]);
      await expect(game.getByRole("heading", { name: "Start a table" })).toBeVisible();
      await Promise.all([game.waitForNavigation(), game.evaluate(() => location.reload())]);
      await expectBalance(game, balances[index]);
    }
  });
}

test("the remembered stake and seed stay with their account", async ({ page, casino }) => {
  const [first, second] = [await casino.launch({ game: "mines" }), await casino.launch({ game: "mines" })];
  const seed = page.getByLabel("Next client seed");
  await page.goto(first.url);
  await fromMenu(page, "Provably fair settings");
  await seed.fill("my own seed");
  await page.keyboard.press("Escape");
  await stake(page, "37");
  await page.goto(second.url);
  await expect(page.getByLabel("Bet amount")).toHaveValue("0.48");
  await fromMenu(page, "Provably fair settings");
  await expect(seed).not.toHaveValue("my own seed");
  await page.goto(first.url);
  await fromMenu(page, "Provably fair settings");
  await expect(seed).toHaveValue("my own seed");
});

test("a guest who creates an account keeps the balance, the round and the staked seat", async ({ page, casino }) => {
  await page.goto(casino.url("/mines"));
  await stake(page, "2");
  await page.goto(casino.url("/monopoly"));
  await press(page, "Staked");
  await expect(page.locator("#entrance table")).toBeVisible();
  await page.getByRole("button", { name: /^Create and pay/ }).click();
  await expectBalance(page, "9 997.00");
  await fromMenu(page, "Create account");
  const reloaded = page.waitForEvent("load");
  await send(page, "Create account", { Username: randomUUID().slice(0, 8), Password: PASSWORD });
  await reloaded;
  await expect(page.locator("#table")).toBeVisible();
  await expectBalance(page, "9 997.00");
  await press(page, "Menu");
  await expect(page.getByText("Logged in")).toBeVisible();
  await page.goto(casino.url("/mines"));
  await expect(page.getByText("Pick a cell")).toBeVisible();
});

test("the header and the reality check count every currency, on every device", async ({ page, friend, openCasino }) => {
  const casino = await openCasino({ PROTECTION__REALITY_CHECK_MINUTES: 1 });
  const { username } = await register(casino);
  await page.clock.install();
  await logIn(page, casino, username);
  await page.goto(casino.url("/mines?currency=USD"));
  await stake(page, "45");
  await page.goto(casino.url("/mines?currency=DEMO"));
  await stake(page, "3");
  await expect(page.locator("#net-result")).toHaveText("\u22123.00 DEMO \u221245.00 USD");
  await playFor(page, 60_000);
  await logIn(friend, casino, username);
  await friend.goto(casino.url("/color"));
  const check = friend.getByRole("dialog", { name: "Reality check" });
  await expect(check.getByRole("definition")).toHaveText(["1 minute", "3.00 DEMO", "45.00 USD"]);
  await expectAccessible(friend);
});

test("an admin makes a key, sees it once, and deletes it", async ({ page, casino }) => {
  const name = randomUUID().slice(0, 8);
  await joinStaff(page, casino, `ada-${name}`, "admin");
  await tab(page, "Keys");
  await press(page, "Add key");
  await submit(page, { Name: name }, "Add");
  await expect(page.getByText("choose at least one")).toBeVisible();
  await page.getByRole("checkbox", { name: /^reports/ }).check();
  await expectAccessible(page);
  await submit(page, {}, "Add");
  const key = await page.getByRole("textbox", { name: "Key", exact: true }).inputValue();
  const report = () => casino.call("GET", "/api/admin/reports/balances", undefined, key);
  await report();
  await page.reload();
  await expect(page.getByRole("row", { name })).toContainText("reports");
  await expect(page.getByRole("row", { name })).not.toContainText("Never");
  await press(page, `Delete ${name}`);
  await submit(page, {}, "Delete");
  await expect(page.getByRole("row", { name })).toHaveCount(0);
  await expect(report()).rejects.toThrow("401");
});

test("a launch link plays in an older browser, with a stake typed in Arabic digits", async ({ page, casino }) => {
  await page.addInitScript(() => delete AbortSignal.timeout);
  await page.goto((await casino.launch({ game: "mines", currency: "USD", funds: "50" })).url);
  await stake(page, "٢٫٥");
  await expectBalance(page, "47.50");
});
