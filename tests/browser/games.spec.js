// The pages find the games through the server's list, and outlive one whose files are bad.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { joinStaff, region, tab } from "./support/console.js";
import { expect, expectAccessible, PHONE, press, test } from "./support/fixtures.js";

const STATIC = path.resolve(import.meta.dirname, "../../static");
const sources = readdirSync(STATIC, { recursive: true })
  .filter((name) => /\.(js|css|html)$/.test(name))
  .map((name) => ({ name, text: readFileSync(path.join(STATIC, name), "utf8") }));
const script = (body) => (route) => route.fulfill({ contentType: "text/javascript", body });

test("no file outside a game's folder names it", () => {
  const names = /mines|monopoly|\bbombs?\b|colou?r.?(prediction|clock|currency)|(?<!type: )["/.]color["/.]/i;
  expect(sources.filter(({ name, text }) => !name.startsWith("games/") && names.test(text)).map(({ name }) => name)).toEqual([]);
});

test("no folders import each other, even for a type", () => {
  const edges = sources.flatMap(({ name, text }) =>
    [...text.matchAll(/"(\.\.?\/[^"]+\.js)"/g)]
      .map(([, target]) => [path.dirname(name), path.dirname(path.join(path.dirname(name), target))])
      .filter(([from, to]) => from !== to),
  );
  // Only a circle outlasts the peeling away of folders that import nothing.
  let left = edges;
  for (let before = Infinity; left.length < before; ) {
    before = left.length;
    const importers = new Set(left.map(([from]) => from));
    left = left.filter(([, to]) => importers.has(to));
  }
  expect([...new Set(left.map((edge) => edge.join(" imports ")))]).toEqual([]);
});

for (const viewport of [{ width: 1280, height: 800 }, PHONE]) {
  test(`the lobby draws the server's list without a jump, ${viewport.width} px wide`, async ({ page, casino }) => {
    await page.setViewportSize(viewport);
    const asked = new Promise((resolve) => page.route("**/bundles/index.js*", resolve, { times: 1 }));
    await page.goto(casino.url("/?currency=DEMO"), { waitUntil: "commit" });
    const held = await asked;
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))));
    await held.continue();

    const { games } = await casino.call("GET", "/api/site");
    await expect(page.locator(".game h2")).toHaveText(games.map(({ name }) => name));
    await expect(page.getByRole("link", { name: "Play Mines" })).toHaveAttribute("href", "/mines?currency=DEMO");
    const shift = await page.evaluate(async () => {
      await Promise.all([...document.images].map((image) => image.decode()));
      await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type: "layout-shift", buffered: true });
      return observer.takeRecords().reduce((total, { value }) => total + value, 0);
    });
    expect(shift).toBeLessThan(0.01);
  });
}

test("a game whose verifier is missing or broken leaves the others working", async ({ page, casino, watch }) => {
  watch.allow(/status of 404|\/games\/\w+\/verify\.js/);
  await page.route("**/games/mines/verify.js", (route) => route.fulfill({ status: 404 }));
  await page.route("**/games/color/verify.js", script("export default {"));
  await page.goto(casino.url("/verify#game=monopoly&serverSeed=server+seed&clientSeed=ann|bob&rolls=8&reported=23252236"));
  await expect(page.getByText("The result is the one the game reported.")).toBeVisible();
  for (const name of ["Mines", "Colour Prediction"]) {
    await press(page, name);
    await expect(page.getByRole("button", { name, pressed: true })).toBeVisible();
    await expect(page.locator("#checks")).toHaveText("This game's verifier could not be loaded.");
  }
});

test("a game whose part of the console is missing or broken can still be paused and looked into", async ({
  page,
  friend,
  openCasino,
  watch,
}) => {
  watch.allow(/status of 404|\/games\/\w+\/console\.js/);
  const casino = await openCasino();
  await friend.goto(casino.url("/mines"));
  await press(friend, "Play");
  await expect(friend.getByText("Pick a cell")).toBeVisible();
  const throwing = script("const fail = () => { throw new Error('A bug.') }; export default { board: fail, settings: fail };");
  await page.route("**/games/mines/console.js", throwing);
  await page.route("**/games/color/console.js", (route) => route.fulfill({ status: 404 }));

  await joinStaff(page, casino, "ada", "admin");
  await expect(page.getByText("The console's part for Colour Prediction could not be loaded")).toBeVisible();
  await tab(page, "Actors");
  await expect(page.getByRole("table", { name: "Totals by kind" })).toContainText("color_clock");
  await tab(page, "Controls");
  await expect(region(page, "Mines")).toContainText("A bug.");
  await expect(page.getByRole("button", { name: "Pause Colour Prediction" })).toBeVisible();
  await page.goto(casino.url("/console#/timeline/round/1"));
  await expect(region(page, "Mines round 1")).toContainText("The board cannot be drawn.");
  await expect(page.getByRole("button", { name: "Void round" })).toBeVisible();
  await expectAccessible(page);
});
