// Keeping a country out: in the console, and as its players see it.

import { ALL_DAY } from "./support/clock.js";
import { joinStaff, openPlayer, REFUSED, region, rowsOf, submit, tab } from "./support/console.js";
import { expect, expectAccessible, expectBalance, press, test } from "./support/fixtures.js";
import { addPlayer } from "./support/history.js";
import { open } from "./support/mines.js";
import { createStakedTable } from "./support/monopoly.js";

const SETTINGS = { PROXY__COUNTRY_HEADER: "X-Country" };
const WHY = "This casino cannot accept players or bets from your country.";

const deny = (casino, ...denied) => casino.call("PUT", "/api/admin/countries", { denied });

test("an admin edits the list, sees its names and its warning, and overwrites no newer one", async ({ page, openCasino, watch }) => {
  watch.allow(REFUSED);
  const casino = await openCasino();
  await joinStaff(page, casino, "ada", "admin");
  await tab(page, "Controls");
  const [card, codes] = [region(page, "Countries"), page.getByLabel("Country codes")];
  await expect(card).toContainText("No country is kept out.");
  await press(page, "Edit countries");
  await submit(page, { "Country codes": "us, France" }, "Save");
  await expect(codes).toHaveAccessibleDescription(/“FRANCE” is not a two-letter code/);
  await codes.fill("us, uk");
  await press(page, /^Keep out/);
  await expect(codes).toHaveAccessibleDescription(/GB for the United Kingdom/);
  await codes.fill("us,\nfr");
  await expectAccessible(page);
  await press(page, "Keep out United States, France");
  await expect(card.getByRole("listitem")).toHaveText(["France (FR)", "United States (US)"]);
  await expect(card).toContainText("So far this keeps nobody out.");
  await expect(page.getByText("no player's country has been known")).toBeVisible();

  await press(page, "Edit countries");
  await deny(casino, "NL");
  await codes.fill("");
  await press(page, "Let in France, United States");
  await expect(codes).toHaveAccessibleDescription(/meanwhile been changed to “NL”/);
  await press(page, "Let in Netherlands");
  await expect(card).toContainText("No country is kept out.");
  await tab(page, "Log");
  await expect(rowsOf(page, "Changes").nth(2)).toContainText(/Countries changed.*Kept out none → France, United States/);

  await deny(casino, "FR");
  await addPlayer(casino, "ann", "1", { nickname: "Ann", country: "FR" });
  await openPlayer(page, casino, "ann");
  await expect(region(page, "Ann")).toContainText(/France, by the launch.*country kept out/);
});

test("a refused launch link, guest or account gets a page that says why, and is not tried again", async ({ page, openCasino, watch }) => {
  watch.allow(REFUSED);
  const casino = await openCasino(SETTINGS);
  await deny(casino, "US");
  await page.setExtraHTTPHeaders({ "X-Country": "US" });
  let attempts = 0;
  page.on("request", (request) => (attempts += request.url().includes("/api/auth")));
  async function expectDenied(attemptsSoFar) {
    await expect(page.getByRole("heading", { name: "Not available in your country" })).toBeVisible();
    await expect(page.getByText(WHY)).toHaveCount(1);
    await expect(page.getByRole("dialog").or(page.getByRole("button", { name: "Try again" }))).toHaveCount(0);
    await page.clock.runFor(30_000);
    expect(attempts).toBe(attemptsSoFar);
  }
  await page.clock.install();

  await page.goto(casino.url("/color"));
  await expectDenied(1);
  await page.goto(casino.url("/"));
  await press(page, "Play as guest");
  await expectDenied(2);
  await page.reload();
  await press(page, "Create account");
  await page.getByLabel("Username").fill("ann");
  await page.getByLabel("Password").fill("a long password");
  await press(page.getByRole("dialog"), "Create account");
  await expectDenied(3);
  await expect(page.getByRole("link", { name: "Back to the casino" })).toHaveCount(0);

  await page.goto(await addPlayer(casino, "bob", "5", { returnUrl: "https://casino.example/" }));
  await expectDenied(4);
  await expect(page.getByRole("link", { name: "Back to the casino" })).toHaveAttribute("href", "https://casino.example/");
  await expectAccessible(page);
  await page.goto(await addPlayer(casino, "bob", "5", { lang: "es" }));
  await expect(page.getByRole("heading", { name: "No disponible en tu país" })).toBeVisible();
});

test("each game says why a stake is refused, and an open round is finished", async ({ page, openCasino, watch }) => {
  watch.allow(REFUSED);
  const casino = await openCasino({ ...ALL_DAY, COLOR__CURRENCY: "USD" });
  const why = page.getByRole("alert").getByText(WHY);
  async function enter(game) {
    await deny(casino);
    await page.goto(await addPlayer(casino, game, "100", { game, country: "FR" }));
    await expectBalance(page, "100.00");
  }

  await enter("mines");
  await press(page, "Play");
  await expect(page.getByText("Pick a cell")).toBeVisible();
  await deny(casino, "FR");
  await page.reload();
  if (await open(page, 13)) await press(page, /^Cash out/);
  await press(page, "Play");
  await expect(why).toBeVisible();

  await enter("color");
  await deny(casino, "FR");
  await press(page, "Bet on green");
  await expect(why).toBeVisible();

  await enter("monopoly");
  await deny(casino, "FR");
  await createStakedTable(page);
  await expect(why).toBeVisible();
  await expectBalance(page, "100.00");
});
