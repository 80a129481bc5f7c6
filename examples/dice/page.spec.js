import { exampleBinary } from "../../tests/browser/support/casino.js";
import { stopClock } from "../../tests/browser/support/clock.js";
import { joinStaff, region, submit, tab } from "../../tests/browser/support/console.js";
import {
  expect,
  expectAccessible,
  expectBalance,
  expectVerified,
  PHONE,
  press,
  test,
} from "../../tests/browser/support/fixtures.js";
import { OTHER_SEED } from "../../tests/browser/support/lies.js";

const DICE = exampleBinary("dice");

test("from the lobby, a guest rolls and checks the roll", async ({ page, openCasino }) => {
  const casino = await openCasino({}, DICE);
  await page.setViewportSize(PHONE);
  await page.goto(casino.url("/"));
  await page.getByRole("link", { name: "Play Dice" }).click();
  await page.getByLabel("Bet amount").fill("10");
  await page.getByLabel("Roll under").fill("30");
  await expect(page.locator("#odds")).toContainText("32.33 DEMOReturns96.9%");
  const sealed = await page.locator("#commitment").textContent();
  await press(page, "Roll");

  await expect(page.locator("#roll")).toHaveText(/^\d+$/);
  const roll = Number(await page.locator("#roll").textContent());
  await expectBalance(page, roll < 30 ? "10 022.33" : "9 990.00");
  await expectAccessible(page);
  const verifier = await expectVerified(page, page.getByRole("link", { name: "Check this roll: Verified" }));
  await expect(verifier.getByLabel("Its SHA-256")).toHaveValue(sealed);
  await expect(verifier.getByText(`The roll is ${roll}`)).toBeVisible();
  await expectAccessible(verifier);

  await page.route("**/api/dice/roll", async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, data: { ...json.data, ...OTHER_SEED } } });
  });
  await press(page, "Roll");
  await expect(page.locator("#mismatch")).toContainText("The revealed seed is not the one that was sealed.");

  await page.goto(casino.url("/"));
  await press(page, "My transactions");
  await expect(page.getByRole("row", { name: /Bet · Dice/ }).first()).toContainText("−10.00 DEMO");
});

test("a double click rolls once, and a time-out stops the next", async ({ page, openCasino }) => {
  const casino = await openCasino({}, DICE);
  const { playerId, url } = await casino.launch({ game: "dice" });
  const roll = page.getByRole("button", { name: "Roll", exact: true });
  await page.clock.install();
  await page.goto(url);
  await roll.click({ trial: true });
  await stopClock(page);
  await roll.dblclick({ delay: 60 });
  await page.clock.resume();
  await expect(page.getByRole("link", { name: "Check this roll" })).toBeVisible();

  await press(page, "Limits");
  await press(page, "Take a time-out");
  await press(page.getByRole("dialog", { name: /^Time-out for/ }), "Take a time-out");
  await expect(roll).toBeDisabled();
  const rows = await casino.call("GET", `/api/admin/players/${playerId}/transactions?currency=USD`);
  expect(rows.filter(({ type }) => type === "stake")).toHaveLength(1);
});

test("the reality check covers the game", async ({ page, openCasino }) => {
  const casino = await openCasino({ PROTECTION__REALITY_CHECK_MINUTES: 1 }, DICE);
  await page.clock.install();
  await page.goto(casino.url("/dice"));
  await expect(page.getByLabel("Bet amount")).toBeVisible();
  await page.clock.runFor(60_000);
  await expect(page.getByRole("dialog", { name: "Reality check" })).toContainText("1 minute");
});

test("the console shows a roll's timeline, reports it and pauses the game", async ({ page, friend, openCasino, watch }) => {
  watch.allow(/status of 4\d\d/);
  const casino = await openCasino({}, DICE);
  const { playerId, url } = await casino.launch({ game: "dice" });
  await friend.goto(url);
  await press(friend, "Roll");
  await expect(friend.getByRole("link", { name: "Check this roll" })).toBeVisible();

  await joinStaff(page, casino, "ada", "admin");
  await tab(page, "Actors");
  await expect(page.getByRole("table", { name: "Totals by kind" })).toContainText("Dice player");
  await page.goto(casino.url(`/console#/player/${playerId}`));
  await region(page, "Transactions").getByLabel("Game").selectOption("Dice");
  await press(page, "Filter");
  await page.getByRole("link", { name: "round 1" }).first().click();
  await expect(region(page, "Dice round 1")).toBeVisible();
  await expect(region(page, "Seed check")).toContainText("Passed");
  await expectVerified(page, page.getByRole("link", { name: /^Open in the verifier/ }));

  await tab(page, "Reports");
  await expect(page.getByRole("table", { name: "Revenue in USD" })).toContainText("Dice");
  await tab(page, "Controls");
  await press(page, "Pause Dice");
  await submit(page, {}, "Pause");
  await expect(page.getByText("Paused: Dice.")).toBeVisible();
  await press(friend, "Roll");
  await expect(friend.getByText("The game is paused")).toBeVisible();
});
