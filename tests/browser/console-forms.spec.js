// A console form changes only what was edited, and money moves once.

import { joinStaff, openPlayer, REFUSED, region, submit, tab } from "./support/console.js";
import { expect, expectAccessible, NETWORK_DOWN, press, test } from "./support/fixtures.js";

const dialog = (page) => page.getByRole("dialog");
const balancesOf = async (casino, playerId) => (await casino.call("GET", `/api/operator/players/${playerId}`)).balances;

test("a save keeps a newer change to another field, and asks before replacing one", async ({
  page,
  openCasino,
  watch,
}) => {
  watch.allow(REFUSED);
  const casino = await openCasino();
  await casino.call("POST", "/api/admin/staff", { name: "sam", role: "support" });
  await joinStaff(page, casino, "ada", "admin");
  const read = (path) => casino.call("GET", path);

  await test.step("staff", async () => {
    await tab(page, "Staff");
    await press(page, "Edit sam");
    await casino.call("PUT", "/api/admin/staff/sam", { disabled: true, role: "read-only" });
    await page.getByLabel("Role", { exact: true }).selectOption("finance");
    await press(page, "Save");
    await expect(page.getByLabel("Role", { exact: true })).toHaveAccessibleDescription(/Not saved.*“read-only”/);
    await press(page, "Save");
    await expect(page.getByRole("row", { name: /sam/ })).toContainText("financedisabled");
  });

  await test.step("colour settings, whose edits outlast a pause", async () => {
    await tab(page, "Controls");
    await page.getByLabel("Lowest bet").fill("20");
    await page.getByLabel("Highest bet").fill("900");
    await casino.call("PUT", "/api/game/settings", { drawMode: "random", maxBetAmount: 500 });
    await press(page, "Pause Mines");
    await submit(page, {}, "Pause");
    await expect(page.getByRole("button", { name: "Resume Mines" })).toBeVisible();
    await expect(page.getByLabel("Lowest bet")).toHaveValue("20");
    await casino.call("PUT", "/api/game/settings", { winMultiplier: 2.5 });
    await press(page, "Save settings");
    await expect(page.getByLabel("Highest bet")).toHaveAccessibleDescription(/Not saved.*“500”/);
    await press(page, "Save settings");
    await expect(page.getByLabel("Win multiplier")).toHaveValue("2.5");
    expect(await read("/api/game/settings")).toMatchObject({ drawMode: "random", minBetAmount: 20, maxBetAmount: 900 });

    await submit(page, { Period: "600" }, "Save settings");
    await expect(page.getByText(/^Saved\. Periods of 600 seconds.*begin at midnight UTC\+00:00/)).toBeVisible();
    await expect(region(page, "Colour Prediction: the classic table")).toContainText("Until then they last 180 seconds");
  });

  await test.step("a pause that came later is not lifted unseen", async () => {
    await press(page, "Resume all games");
    await casino.call("POST", "/api/admin/pause", { game: "color" });
    await submit(page, {}, "Resume");
    await expect(dialog(page)).toContainText("Not saved");
    await press(page, "Close");
    expect((await read("/api/admin/controls")).paused).toEqual(["mines", "color"]);
  });

  await test.step("currencies and rates", async () => {
    const euro = async () => (await read("/api/admin/currencies")).find(({ code }) => code === "EUR");
    await press(page, "Edit EUR");
    await casino.call("PUT", "/api/admin/currencies/EUR", { enabled: false, maxWinAmount: 5000 });
    await submit(page, { "Highest bet": "100" }, "Save");
    await expect(dialog(page)).toHaveCount(0);
    const edited = await euro();
    expect(edited).toMatchObject({ enabled: false, maxBetAmount: "100.00", maxWinAmount: "5000.00" });

    await press(page, "Add currency");
    await submit(page, { Code: "eur", "Lowest bet": "1", "Highest bet": "2", "Highest win": "3" }, "Save");
    await expect(page.getByLabel("Code")).toHaveAccessibleDescription(/EUR has been added already/);
    await press(page, "Close");
    expect(await euro()).toEqual(edited);

    await press(page, "Edit rates");
    await casino.call("PUT", "/api/operator/rates", { EUR: "0.9" });
    await submit(page, { EUR: "0.8" }, "Save");
    await expect(dialog(page)).toContainText("changed to “0.9”");
  });
});

test("with several accounts no currency is chosen, and the button says what it does", async ({ page, casino }) => {
  const { playerId } = await casino.launch({ game: "mines", nickname: "Luisa" });
  await joinStaff(page, casino, "chooser", "admin");
  await openPlayer(page, casino, playerId);
  await press(page, "Deposit");
  await expect(page.getByLabel("Currency")).toHaveValue("USD");
  await casino.call("POST", "/api/operator/transfers", {
    id: playerId,
    playerId,
    currency: "BTC",
    type: "deposit",
    amount: 1,
  });
  await page.reload();

  for (const [opener, typed, words] of [
    ["Deposit", { Amount: "1500" }, /^Deposit 1\s500\.00\sUSD for Luisa$/],
    ["Withdraw", { Amount: "5" }, /^Withdraw 5\.00\sUSD for Luisa$/],
    ["Set a limit", { Amount: "20" }, /^Set a daily limit of 20\.00\sUSD for Luisa$/],
    ["Grant free bets", { "Number of bets": "3", Stake: "1" }, /^Grant 3 free bets of 1\.00\sUSD to Luisa$/],
  ]) {
    await press(page, opener);
    for (const [label, value] of Object.entries(typed)) await dialog(page).getByLabel(label).fill(value);
    await page.getByLabel("Reason").press("Enter");
    await expect(page.getByLabel("Currency")).toHaveAccessibleDescription("Currency is required.");
    await page.getByLabel("Currency").selectOption("USD");
    await expect(dialog(page).locator("[type=submit]")).toHaveText(words);
    await press(page, "Close");
  }
});

test("an order without an answer is looked up, and no other is sent until it is resolved", async ({
  page,
  casino,
  watch,
}) => {
  watch.allow(NETWORK_DOWN);
  const { playerId } = await casino.launch({ game: "mines" });
  await joinStaff(page, casino, "payer", "finance");
  await openPlayer(page, casino, playerId);
  const loseReply = (route) => route.fetch().then(() => route.abort());
  async function deposit(amount, fault) {
    await page.route("**/transfers", fault, { times: 1 });
    await press(page, "Deposit");
    await submit(page, { Amount: amount, Reason: "Bank transfer" }, /^Deposit/);
    await expect(page.getByRole("dialog", { name: "An order without an answer" })).toBeVisible();
  }

  await test.step("it arrived, and so is found, after a reload too", async () => {
    await page.route("**/orders/*", (route) => route.abort());
    await deposit("50", loseReply);
    await press(page, "Close");
    await page.reload();
    await expect(page.getByText("No answer came")).toBeVisible();
    await press(page, "Deposit");
    await expect(dialog(page)).toContainText(/Deposit 50\.00\sUSD.*No answer came/);
    await expectAccessible(page);
    await page.unroute("**/orders/*");
    await expect(dialog(page)).toContainText("It was booked, once.");
    await press(dialog(page), "OK");
    await expect(region(page, "Balances")).toContainText("USD150.00");
  });

  await test.step("it never arrived, and is sent again", async () => {
    await deposit("7", (route) => route.abort());
    await press(dialog(page), "Send again");
    await press(dialog(page), "OK");
    await expect(region(page, "Balances")).toContainText("USD157.00");
  });

  await test.step("it is called off, and then arrives", async () => {
    let late;
    await deposit("1000", (route) => {
      late = route.request().postDataJSON();
      return route.abort();
    });
    await press(dialog(page), "Call it off");
    await expect(dialog(page)).toContainText("Nothing was booked.");
    await press(dialog(page), "OK");
    await expect(casino.call("POST", "/api/admin/transfers", late)).rejects.toThrow("called off");
    expect(await balancesOf(casino, playerId)).toEqual({ USD: "157.00" });
  });

  await test.step("a grant of free bets is such an order too", async () => {
    await page.route("**/bonuses", loseReply, { times: 1 });
    await press(page, "Grant free bets");
    await submit(page, { "Number of bets": "2", Stake: "1", Reason: "Goodwill" }, /^Grant/);
    await press(dialog(page), "OK");
    await expect(page.getByRole("table", { name: "Free bets" }).locator("tbody tr")).toHaveText([/^2 of 2 left/]);
  });
});
