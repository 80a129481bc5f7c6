import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { joinStaff, PASSWORD, REFUSED, region, setUp, submit, tab } from "./support/console.js";
import {
  expect,
  expectAccessible,
  expectBalance,
  expectVerified,
  MARKUP,
  PHONE,
  press,
  test,
} from "./support/fixtures.js";
import { playUntil } from "./support/mines.js";

const cents = (text) => BigInt(text.replace(".", ""));
const total = (amounts) => amounts.reduce((sum, amount) => sum + amount, 0n);

test("from the first admin to a report that matches the ledger", async ({ page, friend, openCasino, watch }) => {
  watch.allow(REFUSED);
  const casino = await openCasino();
  const launch = await casino.call("POST", "/api/operator/launch", {
    playerId: "luisa/7",
    currency: "USD",
    game: "mines",
    nickname: MARKUP,
  });

  await test.step("set up the first admin", async () => {
    await setUp(page, casino.setupUrl, "ada");
    expect(page.url()).not.toContain("setup");
    await page.reload();
    await expect(page.getByTitle("Your account")).toHaveText("adaadmin");
  });

  await test.step("fund a player, once, though the button is pressed twice", async () => {
    await tab(page, "Players");
    await submit(page, { "Player, round": "LUISA" }, "Search");
    await region(page, "Players").getByRole("link", { name: MARKUP }).click();
    await press(page, "Deposit");
    await page.getByLabel("Currency").selectOption("USD");
    await submit(page, { Amount: "100.005" }, /^Deposit/);
    await expect(page.getByLabel("Reason")).toHaveAccessibleDescription(/Reason is required/);
    await submit(page, { Reason: "Bank transfer 17" }, /^Deposit/);
    await expect(page.getByLabel("Amount")).toHaveAccessibleDescription(/Invalid amount/);
    await expectAccessible(page);
    await page.getByLabel("Amount").fill("100");
    await page.getByRole("dialog").getByRole("button", { name: "Deposit" }).dblclick();
    await expect(region(page, "Balances")).toContainText("USD100.00");
    await expect(page.getByRole("table", { name: "Transactions in USD" }).getByRole("row")).toHaveCount(2);
  });

  await test.step("watch the player's actor appear", async () => {
    await tab(page, "Actors");
    const rows = page.getByRole("table", { name: "Actors" }).locator("tbody tr");
    await expect(rows).toHaveCount(3);
    await friend.goto(launch.url);
    await expectBalance(friend, "100.00");
    await expect(rows).toHaveCount(4);
    await press(page, "Age");
    await expect(rows.last()).toContainText(MARKUP);
    await press(page, "Age");
    await expect(rows.first()).toContainText(MARKUP);
    await expectAccessible(page);
    await rows.first().getByRole("link").click();
    await playUntil(friend, "star");
    await expect(region(page, "State")).toContainText(/"openedCells": \[\s+13/);
  });

  await test.step("find the round's timeline", async () => {
    await page.getByRole("link", { name: "Player", exact: true }).click();
    await region(page, "Open rounds").getByRole("link").click();
    await expect(region(page, "Seed check")).toContainText("The seeds stay secret");
    await friend.getByRole("button", { name: /^Cash out/ }).click();
    await expect(friend.getByRole("button", { name: "Play", exact: true })).toBeVisible();
    await press(page, "Refresh");
    await expect(region(page, "Seed check")).toContainText("Passed");
    const { balances } = await casino.call("GET", "/api/operator/players/luisa%2F7");
    await expect(region(page, "Timeline")).toContainText(/staked.*Opened cell 13: safe, x1\.07.*Cashed out.*was paid/);
    await expect(region(page, "Timeline").getByRole("listitem").last()).toContainText(`→ ${balances.USD}`);
    await expectAccessible(page);
    await (await expectVerified(page, page.getByRole("link", { name: /verifier/ }))).close();
  });

  await test.step("pause a game", async () => {
    await tab(page, "Controls");
    await press(page, "Pause Mines");
    await submit(page, { Reason: "Maintenance" }, "Pause");
    await expect(page.getByText("Paused: Mines.")).toBeVisible();
    await press(friend, "Play");
    await expect(friend.getByText("the game is paused").first()).toBeVisible();
    await tab(page, "Log");
    await expect(page.getByRole("row").nth(1)).toContainText(/ada.*Game paused.*none → Mines.*Maintenance/);
  });

  await test.step("download a report that matches the ledger", async () => {
    await tab(page, "Reports");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Revenue CSV")]);
    expect(download.suggestedFilename()).toMatch(/^ggr-.*\.csv$/);
    const [head, ...lines] = readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    const reported = (name) => total(lines.map((line) => cents(line[head.indexOf(name)])));
    const entries = await casino.call("GET", "/api/admin/players/luisa%2F7/transactions?currency=USD&limit=500");
    const booked = (type) => total(entries.filter((entry) => entry.type === type).map((entry) => cents(entry.change)));
    expect(reported("wins")).toBeGreaterThan(0n);
    expect([reported("stakes"), reported("wins")]).toEqual([-booked("stake"), booked("settled")]);
    expect(reported("ggr")).toBe(cents("100.00") - cents(entries[0].balanceAfter));
    await expect(page.getByRole("img", { name: /^Revenue by day/ })).toBeVisible();
  });
});

test("support sees only its own tools, voids a round and blocks its player", async ({ page, friend, casino }) => {
  await joinStaff(page, casino, "sam", "support");
  await expect(page.getByRole("navigation", { name: "Console" }).getByRole("link")).toContainText([
    "Overview",
    "Players",
    "Actors",
    "Controls",
  ]);
  await expect(page.getByRole("link", { name: /Reports|Setup|Log$/ })).toHaveCount(0);
  const { playerId, url } = await casino.launch({ game: "mines" });
  await friend.goto(url);
  await press(friend, "Play");
  await expectBalance(friend, "99.52");
  await page.goto(casino.url(`/console#/player/${playerId}`));
  await press(page, "Block");
  await submit(page, { Reason: "Chargeback" }, "Block");
  await expect(page.getByRole("button", { name: "Unblock" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Deposit" })).toHaveCount(0);
  await region(page, "Open rounds").getByRole("link").click();
  await press(page, "Void round");
  await submit(page, { Reason: "Asked for by the player" }, "Void and refund");
  await expect(region(page, "Timeline")).toContainText("Voided by sam: Asked for by the player");
  await expectBalance(friend, "100.00");
});

test("controls refuse at the field, warn of the lowest-total rule, and fit a phone", async ({
  page,
  openCasino,
  watch,
}) => {
  watch.allow(REFUSED);
  const casino = await openCasino({ COLOR__CURRENCY: "USD" });
  await page.setViewportSize(PHONE);
  await setUp(page, casino.setupUrl, "ada");
  await expect(page.getByText("takes real money (USD) under the lowest-total rule")).toBeVisible();
  await tab(page, "Controls");
  await submit(page, { "Win multiplier": "3.5" }, "Save settings");
  await expect(page.getByLabel("Win multiplier")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Draw").selectOption("Random");
  await submit(page, { "Win multiplier": "2.85" }, "Save settings");
  await expect(page.getByText("returns 95% of stakes")).toBeVisible();

  await press(page, "Add currency");
  await submit(page, { Code: "jpy", "Lowest bet": "10", "Highest bet": "5", "Highest win": "900000" }, "Save");
  await expect(page.getByRole("dialog").getByLabel("Highest bet")).toHaveAccessibleDescription(/at least Lowest bet/);
  await submit(page, { "Highest bet": "30000" }, "Save");
  await press(page, "Edit JPY");
  await submit(page, { "Highest bet": "40000" }, "Save");
  await expect(page.getByRole("row", { name: /JPY/ })).toContainText(/40\s000/);
  await press(page, "Edit rates");
  await submit(page, { JPY: "150.5" }, "Save");
  await expect(page.getByRole("row", { name: /JPY/ })).toContainText("150.5");

  for (const name of ["Overview", "Players", "Free bets", "Reports", "Log", "Controls", "Staff"]) {
    await tab(page, name);
    await expectAccessible(page);
  }
  await press(page, "Add member");
  await submit(page, { Name: "fin" }, "Add");
  await setUp(page, await page.getByRole("textbox", { name: "Set-up link" }).inputValue());
  await expect(page.getByTitle("Your account")).toContainText("finread-only");
});

/** What an authenticator app shows, `steps` half-minutes from now. */
function code(secret, steps) {
  const bits = [...secret].map((letter) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
  );
  const key = Buffer.from(
    bits
      .join("")
      .match(/.{8}/g)
      .map((byte) => parseInt(byte, 2)),
  );
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000) + steps));
  const digest = createHmac("sha1", key).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

test("an authenticator is asked for at login, and an ended session leaves the screen", async ({
  page,
  casino,
  watch,
}) => {
  watch.allow(REFUSED);
  await joinStaff(page, casino, "fay", "finance");
  await page.getByTitle("Your account").click();
  await press(page, "Add authenticator");
  const secret = await page.getByRole("dialog").locator("code").textContent();
  await submit(page, { "Authenticator code": code(secret, 0), "Current password": PASSWORD }, "Add");
  await expect(page.getByRole("button", { name: "Remove authenticator" })).toBeVisible();
  await press(page, "Log out");
  await submit(page, { Name: "fay", Password: PASSWORD }, "Log in");
  await expect(page.getByLabel("Authenticator code")).toBeFocused();
  await submit(page, { "Authenticator code": code(secret, 1) }, "Log in");
  await tab(page, "Actors");
  await casino.call("PUT", "/api/admin/staff/fay", { disabled: true });
  await expect(page.getByText("Your session has ended")).toBeVisible();
  await expect(page.getByRole("table")).toHaveCount(0);
});
