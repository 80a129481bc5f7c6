import { randomUUID } from "node:crypto";
import { playFor } from "./support/clock.js";
import { joinStaff, submit } from "./support/console.js";
import { expect, expectAccessible, expectBalance, fromMenu, PHONE, press, test } from "./support/fixtures.js";
import { playUntil } from "./support/mines.js";
import { seatTwo } from "./support/monopoly.js";

const limitsDialog = (page) => page.getByRole("dialog", { name: "Limits and breaks" });
const realityCheck = (page) => page.getByRole("dialog", { name: "Reality check" });
const limitsOf = (casino, playerId) => casino.call("GET", `/api/operator/players/${playerId}/limits`);
const EVERY_MINUTE = { PROTECTION__REALITY_CHECK_MINUTES: 1 };

test.use({ timezoneId: "Asia/Kolkata", locale: "en-GB" });

/** Plays Mines until a round is lost at the first cell. Every earlier one is cashed out by itself at 23.75. */
async function loseOnce(page) {
  await press(page, "1");
  await press(page, "24 bombs");
  const wins = await playUntil(page, "bomb");
  return wins * 2275 - 100;
}

const asChange = (cents) => `${cents < 0 ? "\u2212" : "+"}${(Math.abs(cents) / 100).toFixed(2)} USD`;

test("time and net result carry through a deposit, a reload and other games", async ({
  page,
  casino,
}) => {
  await page.clock.install();
  const { playerId, url } = await casino.launch({ game: "mines" });
  await page.goto(url);
  await expect(page.locator("#net-result")).toHaveText("0.00 USD");
  const net = await loseOnce(page);
  await expect(page.locator("#net-result")).toHaveText(asChange(net));

  const deposit = { id: randomUUID(), playerId, currency: "USD", type: "deposit", amount: "500" };
  await expectBalance(page, (await casino.call("POST", "/api/operator/transfers", deposit)).balance);
  await playFor(page, 120_000);
  for (const route of ["/mines", "/color", "/monopoly"]) {
    await page.goto(casino.url(route));
    await expect(page.locator("#net-result")).toHaveText(asChange(net));
    await expect(page.locator("#time-played")).toHaveText(/^[2-4]:\d\d$/);
  }
});

test("a player sets a limit, is refused by it, and must wait to raise it", async ({ page, casino }) => {
  await page.setViewportSize(PHONE);
  const { playerId, url } = await casino.launch({ game: "mines" });
  await casino.call("PUT", `/api/operator/players/${playerId}/limits`, { currency: "USD", weeklyLoss: 70 });
  await page.goto(url);
  await press(page, "Limits");
  await expect(limitsDialog(page)).toContainText("70.00 USD left of 70.00 USD, set by your casino.");
  await page.getByLabel("Daily limit").fill("lots");
  await press(page, "Save limits");
  await expect(limitsDialog(page)).toContainText("Enter the amount in digits");
  await page.getByLabel("Daily limit").fill("1,5");
  await press(page, "Save limits");
  await press(page, "Set limit");
  await expect(limitsDialog(page)).toContainText("1.50 USD left of 1.50 USD.");

  await page.getByLabel("Daily limit").fill("");
  await press(page, "Save limits");
  await expect(limitsDialog(page)).toContainText("Ends on");
  await expectAccessible(page);
  await press(page, "Close");
  await press(page, "2");
  await press(page, "Play");
  await expect(page.getByText(/^Your daily loss limit of 1\.50\sUSD .* until \d+ \w+ \d{4}, \d\d:\d\d\.$/)).toBeVisible();
  await expectBalance(page, "100.00");

  await fromMenu(page, "Limits and breaks");
  await page.getByRole("button", { name: /^Keep 1\.50/ }).click();
  await expect(page.getByLabel("Daily limit")).toHaveValue("1.50");
  expect((await limitsOf(casino, playerId)).pending).toEqual([]);
});

test("a break needs a confirmation, is timed by the server, and shows on every game", async ({ page, casino }) => {
  await page.clock.setSystemTime(Date.now() - 3 * 86_400_000);
  const { playerId, url } = await casino.launch({ game: "mines" });
  await page.goto(url);
  await press(page, "Limits");
  await press(page, "Exclude me");
  await press(page.getByRole("dialog", { name: "Self-exclusion for 6 months?" }), "Cancel");
  await page.getByLabel("Time-out").selectOption("24 hours");
  await press(page, "Take a time-out");
  await press(page.getByRole("dialog", { name: "Time-out for 24 hours?" }), "Take a time-out");
  await expect(limitsDialog(page)).toContainText("You are on a time-out until");
  const { timeoutUntil, excludedUntil, serverTime } = await limitsOf(casino, playerId);
  expect([Math.round((Date.parse(timeoutUntil) - Date.parse(serverTime)) / 3_600_000), excludedUntil]).toEqual([24, null]);

  await press(page, "Exclude me");
  await press(page.getByRole("dialog", { name: "Self-exclusion for 6 months?" }), "Exclude me");
  await expect(limitsDialog(page)).toContainText("You are excluded from betting until");
  await press(page, "Close");
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeDisabled();
  await page.goto(casino.url("/monopoly"));
  await expect(page.getByText("You are excluded from betting until")).toBeVisible();
});

test("the reality check must be answered, even after a reload, and offers the way out", async ({ page, openCasino }) => {
  const casino = await openCasino(EVERY_MINUTE);
  await page.clock.install();
  const returnUrl = casino.url("/verify");
  await page.goto((await casino.launch({ game: "mines", returnUrl })).url);
  await press(page, "1");
  await press(page, "Play");
  await expect(page.locator("#net-result")).toHaveText("\u22121.00 USD");
  await playFor(page, 60_000);
  await expect(realityCheck(page).getByRole("definition")).toHaveText(["1 minute", "1.00 USD"]);
  await expect(realityCheck(page)).toContainText("You have lost");
  for (const key of ["Enter", "Space", "Escape", "Escape"]) await page.keyboard.press(key);
  await page.mouse.click(5, 400);
  await expect(realityCheck(page)).toBeVisible();
  await page.reload();
  await press(realityCheck(page), "Set limits or take a break");
  await press(limitsDialog(page), "Close");
  await expectAccessible(page);

  await press(page, "Keep playing");
  await expect(realityCheck(page)).toBeHidden();
  await expect(page.getByRole("button", { name: "Cell 13", exact: true })).toHaveAttribute("data-face", "hidden");
  await page.clock.runFor(60_000);
  await page.getByRole("link", { name: "Stop playing" }).click();
  await expect(page).toHaveURL(returnUrl);
});

test("the reality check says when a Monopoly turn is running behind it", async ({ page, friend, openCasino }) => {
  const casino = await openCasino({ ...EVERY_MINUTE, MONOPOLY__TURN_SECONDS: 600 });
  await friend.clock.install();
  await seatTwo(casino, page, friend);
  await press(page, "Start game");
  await friend.clock.runFor(60_000);
  await expect(realityCheck(friend)).toContainText("Your table plays on");
  await press(page, "Roll the die");
  const pass = page.getByRole("button", { name: "Pass", exact: true });
  await expect(pass.or(page.getByRole("heading", { name: "Grace's turn" }))).toBeVisible();
  if (await pass.isVisible()) await pass.click();
  await expect(realityCheck(friend)).toContainText(/It is your turn\. The move is made for you in \d+:\d\d/);
  await expectAccessible(friend);
  await press(friend, "Keep playing");
  await press(friend, "Roll the die");
  await expect(page.getByRole("log", { name: "Events" })).toContainText("Grace rolled");
});

test("support staff limit and exclude a player from the console", async ({ page, casino, watch }) => {
  watch.allow(/status of 400/);
  const { playerId } = await casino.launch({ game: "mines" });
  await casino.call("PUT", `/api/operator/players/${playerId}/limits`, { currency: "USD", dailyLoss: 70 });
  await joinStaff(page, casino, "sue", "support");
  await page.goto(casino.url(`/console#/player/${playerId}`));
  const rows = page.getByRole("table", { name: "Loss limits" }).locator("tbody tr");
  await press(page, "Set a limit");
  await submit(page, { Amount: "20.005", Reason: "Asked by phone" }, /^Set /);
  await expect(page.getByLabel("Amount")).toHaveAccessibleDescription(/2 decimal places/);
  await submit(page, { Amount: "20" }, /^Set /);
  await expect(rows).toHaveText([/^Daily, 20\.00\sUSDstaff20\.00\sUSD left/, /^Daily, 70\.00\sUSDoperatoroverruled/]);
  await press(rows.first(), "Remove");
  await submit(page, { Reason: "Asked again" }, "Remove");
  await expect(rows.first()).toContainText("left; ends");

  await press(page, "Time-out or exclusion");
  await page.getByLabel("Kind").selectOption("Exclusion");
  await submit(page, { Until: "2099-01-01T05:30", Reason: "Letter" }, "Stop their betting");
  await expect(page.getByText("Exclusion until 1 Jan 2099, 05:30")).toBeVisible();
  expect((await limitsOf(casino, playerId)).excludedUntil).toBe("2099-01-01T00:00:00.000Z");
  await expectAccessible(page);
});
