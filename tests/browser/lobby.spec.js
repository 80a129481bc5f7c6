import { FAR_FROM_MIDNIGHT } from "./support/clock.js";
import { addAllDayTable } from "./support/color.js";
import {
  expect,
  expectAccessible,
  expectBalance,
  fromMenu,
  MARKUP,
  NETWORK_DOWN,
  PHONE,
  press,
  test,
} from "./support/fixtures.js";

async function submitCredentials(page, action, username, password) {
  const dialog = page.getByRole("dialog", { name: action });
  await dialog.getByLabel("Username").fill(username);
  await dialog.getByLabel("Password").fill(password);
  await press(dialog, action);
}

test("the lobby follows the balance, and says while a loss limit holds", async ({ page, openCasino }) => {
  const casino = await openCasino(FAR_FROM_MIDNIGHT);
  await page.goto(casino.url("/"));
  await press(page, "Play as guest");
  await expectBalance(page, "10 000.00");
  const { token } = await page.evaluate(async () => (await import("/shell/session.js")).storedSession());
  await casino.call("PUT", "/api/user/limits", { dailyLoss: 10 }, token);
  await page.reload();
  await expectBalance(page, "10 000.00");
  await expect(page.getByText(/^Your daily loss limit of 10\.00\sDEMO has 10\.00\sDEMO left/)).toBeVisible();
  // An open stake counts as lost, and this table's period outlasts the test.
  await addAllDayTable(casino, "all_day");
  await casino.call("POST", "/api/game/bet?table=all_day", { color: "red", amount: 10 }, token);
  await expectBalance(page, "9 990.00");
  await expect(page.getByText(/You have reached your daily loss limit of 10\.00\sDEMO/)).toBeVisible();
});

test("one click from the lobby, a guest is playing with DEMO money", async ({ page, casino }) => {
  await page.goto(casino.url("/"));
  await expect(page.getByText("No account needed")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Play Mines" }).click();
  await expectBalance(page, "10 000.00");
  await page.getByLabel("Bet amount").fill("2");
  await press(page, "Play");
  await expectBalance(page, "9 998.00");

  await page.getByRole("link", { name: "Croupier: all games" }).click();
  await expectBalance(page, "9 998.00");
  await press(page, "My transactions");
  await expect(page.getByRole("row", { name: /Bet · Mines/ })).toContainText("−2.00 DEMO");
  await expectAccessible(page);
});

test("a player registers, changes currency, logs out and logs in again", async ({ page, casino, watch }) => {
  watch.allow(/status of 401/);
  await page.setViewportSize(PHONE);
  await page.goto(casino.url("/"));
  await press(page, "Create account");
  await submitCredentials(page, "Create account", "ada", "a long password");
  await expect(page.getByText("Welcome, ada.")).toBeVisible();
  await fromMenu(page, "Change currency");
  await press(page, "BTC");
  await expectBalance(page, "0.00000000");

  await fromMenu(page, "Log out");
  await press(page, "Log in");
  await submitCredentials(page, "Log in", "ada", "the wrong password");
  await expect(page.getByText("Wrong username or password")).toBeVisible();
  await expectAccessible(page);
  await submitCredentials(page, "Log in", "ada", "a long password");
  await expectBalance(page, "10 000.00");
});

test("with demo off, a game asks for a login", async ({ page, openCasino }) => {
  const casino = await openCasino({ DEMO__ENABLED: false, COLOR__CURRENCY: "USD" });
  await page.goto(casino.url("/"));
  await expect(page.getByText("Log in to play.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Play as guest" })).toHaveCount(0);
  await page.getByRole("link", { name: "Play Mines" }).click();
  await expect(page.getByRole("heading", { name: "Log in to play" })).toBeVisible();
  await expectAccessible(page);
  await press(page, "Create account");
  await submitCredentials(page, "Create account", "grace", "a long password");
  await expectBalance(page, "0.00");
  await press(page, "Play");
  await expect(page.getByText("Insufficient balance")).toBeVisible();
});

test("a nickname stays text", async ({ page, casino }) => {
  await page.goto((await casino.launch({ game: "mines", nickname: MARKUP })).url);
  await press(page, "Menu");
  await expect(page.getByRole("dialog").getByText(MARKUP)).toBeVisible();
});

test("a guest whose token has lapsed starts afresh", async ({ page, casino, watch }) => {
  watch.allow(/status of 401/);
  await page.goto(casino.url("/verify"));
  await page.evaluate(() =>
    localStorage.setItem("croupier.session", JSON.stringify({ token: "lapsed", user: { kind: "guest" } })),
  );
  await page.goto(casino.url("/mines"));
  await expectBalance(page, "10 000.00");
});

test("every game follows the balance, through a restart and until the session ends", async ({ page, openCasino, watch }) => {
  watch.allow(NETWORK_DOWN);
  watch.allow(/status of 401/);
  const casino = await openCasino();
  const { playerId, url } = await casino.launch({ game: "mines", currency: "DEMO" });
  let balance = 100;
  async function expectFollowed() {
    const deposit = { id: crypto.randomUUID(), playerId, currency: "DEMO", type: "deposit", amount: 1 };
    await casino.call("POST", "/api/operator/transfers", deposit);
    await expectBalance(page, `${++balance}.00`);
  }
  for (const address of [url, ...["/color", "/monopoly"].map((route) => casino.url(route))]) {
    await page.goto(address);
    await expectBalance(page, `${balance}.00`);
    await expectFollowed();
  }
  await casino.kill();
  await casino.start();
  await expectFollowed();
  await casino.call("DELETE", `/api/operator/players/${playerId}/sessions`);
  await expect(page.getByText("Your session has ended")).toBeVisible();
});
