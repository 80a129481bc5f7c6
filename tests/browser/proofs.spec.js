// The pages check each result, against a server that lies in one way at a time.

import { draws } from "../../static/verify/draws.js";
import { expect, expectAccessible, fromMenu, PHONE, press, test } from "./support/fixtures.js";
import { OTHER_SEED, rewriteSocket } from "./support/lies.js";
import { cell } from "./support/mines.js";

const COLORS = ["green", "purple", "red"];
const SWAPPED = "The revealed seed is not the one that was sealed.";
const OTHER_RESULT = "The result is not the one that the seeds give.";
const linkedHash = async (link) => new URLSearchParams((await link.getAttribute("href")).split("#")[1]).get("hash");

test("Mines checks each round, across a reload, and claims nothing for one that it did not see", async ({ page, casino }) => {
  let lie = () => {};
  let hasNextSeeds = false;
  await rewriteSocket(page, /socket\.io/, (text) => {
    const [, head, json] = /^(43\d+)(\[\{.*"fairness".*)$/.exec(text) ?? [];
    if (text.includes('"hashedServerSeed"')) hasNextSeeds = !json;
    if (!json) return text;
    const [round] = JSON.parse(json);
    lie(round);
    return head + JSON.stringify([round]);
  });
  const mark = page.getByRole("link", { name: "Check this round" });
  await page.setViewportSize(PHONE);
  await page.goto((await casino.launch({ game: "mines" })).url);
  // With 24 bombs the first cell ends the round either way.
  await press(page, "24 bombs");
  await fromMenu(page, "Provably fair settings");
  const sealed = await page.getByLabel("Next server seed, SHA-256").inputValue();
  await press(page, "Close");
  await press(page, "Play");
  await expect(page.getByText("Pick a cell")).toBeVisible();
  await page.reload();
  lie = (round) => Object.assign(round.fairness, OTHER_SEED);
  await cell(page, 1).click();
  await expect(page.locator("#mismatch")).toContainText(SWAPPED);
  await expect(mark).toHaveText("Mismatch");
  expect(await linkedHash(mark)).toBe(sealed);
  await expectAccessible(page);

  for (const [change, reason] of [
    [(round) => (round.fairness.userSeed = "ours"), '"Client seed" is not what it was beforehand.'],
    [(round) => round.minesCells.pop(), OTHER_RESULT],
    [(round) => (round.status = round.status === "win" ? "lose" : "win"), "does not fit where the bombs were"],
  ]) {
    lie = change;
    // A round that begins before its hash has come is one that the page did not see.
    await expect.poll(() => hasNextSeeds).toBe(true);
    await press(page, "Play");
    await cell(page, 1).click();
    await expect(page.locator("#mismatch")).toContainText(reason);
  }

  // The history is told truthfully.
  await fromMenu(page, "My bet history");
  const verdicts = page.getByRole("link", { name: /^Check round \d+: Verified$/ });
  await expect(verdicts).toHaveCount(4);
  const [id] = /\d+/.exec(await verdicts.last().getAttribute("aria-label"));
  await page.evaluate(() => localStorage.clear());
  await page.goto(casino.url(`/mines?round=${id}`));
  const dialog = page.getByRole("dialog", { name: `Round ${id}` });
  await expect(dialog).toContainText("This browser did not see the sealed seed beforehand.");
  await expect(dialog.getByRole("link")).toHaveText("Check");
  await page.goto(casino.url("/mines?round=999999"));
  await expect(page.getByText("That is not one of your rounds in USD.")).toBeVisible();
});

test("colour checks each period, also without storage", async ({ page, casino }) => {
  const real = await casino.call("GET", "/api/game/period/current?table=fair");
  const sealed = { serverSeed: "server seed", hashedServerSeed: "a4e53dc2f480b8fce6fe688b1317658b446299df23ad533394406427c8c19557" };
  const winner = (serverSeed, clientSeed) => COLORS[draws(serverSeed, clientSeed, 0)(3)];
  let feed, period, bet;
  const send = (type, body) => feed.send(JSON.stringify({ type, ...body }));
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => null }));
  await page.routeWebSocket(/\/ws\/color/, (socket) => (feed = socket));
  await page.route("**/api/game/bet?*", (route) => {
    bet = { ...route.request().postDataJSON(), id: period.id, table: "fair", currency: "DEMO", status: "pending" };
    return route.fulfill({ json: { data: bet } });
  });
  await page.goto(casino.url("/color"));
  await expect(page.locator("#phase")).toHaveText("Opening the table");
  await expect.poll(() => feed).toBeDefined();

  const mark = page.getByRole("link", { name: "Check the last result" });
  const cases = [
    { verdict: "Verified" },
    { verdict: "Check", status: "betting_closed" },
    { verdict: SWAPPED, seeds: OTHER_SEED },
    { verdict: OTHER_RESULT, shift: 1 },
    { verdict: "The client seed is not this period's.", clientSeed: "fair|1" },
    { verdict: "Your seed was left out of the draw.", bets: true },
    { verdict: "Your bet was not settled by the winning colour.", isRobbed: true },
  ];
  for (const [index, { verdict, status = "active", seeds = sealed, shift = 0, bets, isRobbed, ...rest }] of cases.entries()) {
    const periodId = `2099010100${index}`;
    period = { ...real, serverTime: real.startTime, id: 1e6 + index, periodId, status, hashedServerSeed: sealed.hashedServerSeed };
    send("PERIOD_STARTED", { period });
    await expect(page.locator("#period-id")).toHaveText(periodId);
    if (bets) await press(page, "Bet on red").then(() => expect(page.locator("#riding")).toContainText("in play"));
    const { clientSeed = `fair|${periodId}` } = rest;
    const winningColor = COLORS[(COLORS.indexOf(winner(seeds.serverSeed, clientSeed)) + shift) % 3];
    if (isRobbed) send("BET_SETTLED", { bet: { ...bet, periodId, color: winningColor, status: "lost" } });
    send("PERIOD_COMPLETED", { period: { ...period, ...seeds, status: "completed", clientSeed, winningColor } });
    await expect(page.getByRole("link", { name: `Check period ${periodId}` })).toBeVisible();
    if (index < 2) await expect(mark).toHaveText(verdict);
    else await expect(page.locator("#mismatch")).toContainText(`Period ${periodId} failed its fairness check. ${verdict}`);
    await expect(page.locator("#mismatch")).toHaveCount(index < 2 ? 0 : 1);
    expect(await linkedHash(mark)).toBe(sealed.hashedServerSeed);
  }
});
