import { FAR_FROM_MIDNIGHT } from "./support/clock.js";
import { addAllDayTable, endPeriod } from "./support/color.js";
import { joinStaff, region, REFUSED, submit, tab } from "./support/console.js";
import { expect, expectAccessible, expectVerified, PHONE, press, test } from "./support/fixtures.js";

const tabs = (page) => page.getByRole("group", { name: "Tables" });
const expectAt = (page, name) => expect(tabs(page).getByRole("button", { pressed: true })).toContainText(name);

test("the page offers the currency's tables, and opens on the right one", async ({ page, casino, openCasino }) => {
  await page.goto(casino.url("/color"));
  await expect(tabs(page).getByRole("button")).toHaveText(["Fair x2.85 · 30 sec", "Classic x1.8 · 3 min"]);
  await expectAt(page, "Fair");
  await page.getByLabel("Bet amount").fill("0.01");
  await expect(page.locator("#rule")).toContainText("a bet of 0.01 DEMO returns 66.6%");
  await tabs(page).getByRole("button", { name: "Classic" }).click();
  await expect(page.getByText("The colour with the lowest total bet wins.")).toBeVisible();
  await expect(page).toHaveURL(/table=classic/);

  const { url } = await casino.launch({ game: "color" });
  await page.goto(`${url}&table=classic`);
  await expect(page.getByText("That table is not open for USD, so you are at Fair.")).toBeVisible();
  await expect(tabs(page).getByRole("button")).toHaveCount(1);

  const real = await openCasino({ COLOR__CURRENCY: "USD" });
  await page.goto((await real.launch({ game: "color" })).url);
  await expectAt(page, "Classic");

  await real.call("PUT", "/api/admin/color/tables/fair", { enabled: false });
  await page.goto((await real.launch({ game: "color", currency: "EUR" })).url);
  await expect(page.getByText("This game is played in USD, and you are playing in EUR.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Bet on red" })).toBeDisabled();
});

test("a player alone bets with a seed, sees it verified, finds the bet again, and sees the table close", async ({
  page,
  openCasino,
}) => {
  const casino = await openCasino(FAR_FROM_MIDNIGHT);
  await addAllDayTable(casino, "slow");
  await page.setViewportSize(PHONE);
  await page.goto((await casino.launch({ game: "color", table: "slow" })).url);
  await expectAt(page, "Slow");
  const [reply] = await Promise.all([page.waitForResponse("**/api/game/bet?*"), press(page, "Bet on red")]);
  const { id, periodId } = (await reply.json()).data;
  await casino.call("PUT", "/api/admin/color/tables/slow", { enabled: false });
  await endPeriod(casino, "slow");
  await expect(page.locator("#phase")).toHaveText("This table has closed");
  const verifier = await expectVerified(page, page.getByRole("link", { name: "Check the last result: Verified" }));
  await expect(verifier.getByLabel("Client seed")).toHaveValue(`slow|${periodId}|${reply.request().postDataJSON().clientSeed}`);

  await page.goto(casino.url(`/color?round=${id}`));
  const dialog = page.getByRole("dialog", { name: `Slow table, period ${periodId}` });
  await expect(dialog.getByRole("row", { name: /Yours/ })).toContainText("Red");
  await expect(dialog.getByRole("link")).toHaveText("Verified");
  await expectAccessible(page);
});

test("staff add a table and set its ceiling, which a player then meets", async ({ page, friend, openCasino, watch }) => {
  watch.allow(REFUSED);
  const casino = await openCasino(FAR_FROM_MIDNIGHT);
  await joinStaff(page, casino, "ada", "admin");
  await tab(page, "Controls");
  await press(page, "Add a table");
  await submit(page, { Id: "fair" }, "Add table");
  await expect(page.getByText("There is a table with this id already.")).toBeVisible();
  await submit(page, { Id: "slow", Period: "86400", Betting: "86399" }, "Add table");
  await press(page, "Edit the ceilings of slow");
  await submit(page, { USD: "20" }, "Save ceilings");
  const atRisk = page.getByRole("list", { name: "At risk on slow" }).getByRole("listitem").filter({ hasText: "USD" });
  await expect(atRisk).toContainText("0.00 of 20.00");

  await friend.goto((await casino.launch({ game: "color", table: "slow" })).url);
  await expect(friend.locator("#phase")).toHaveText("Place your bets");
  await friend.getByLabel("Bet amount").fill("10");
  await press(friend, "Bet on red");
  await expect(atRisk).toContainText("near the ceiling18.50 of 20.00");
  await press(friend, "Bet on red");
  await expect(friend.getByText("The table cannot take that much on this colour in this period.")).toBeVisible();
  await expectAccessible(page);

  await press(page, "Edit table slow");
  await page.getByLabel("State").selectOption("Off");
  await press(page, "Save table");
  await expect(region(page, "Colour Prediction tables").getByText("off", { exact: true })).toBeVisible();
  await expect(friend.getByRole("button", { name: "Bet on green" })).toBeDisabled();
  await tab(page, "Log");
  await expect(page.getByRole("row", { name: /Ceiling USD 20/ })).toContainText("Table added or changed");
});
