// What a move needs is on one screen, with nothing over it.

import { expect, expectAccessible, press, test } from "./support/fixtures.js";
import { cell } from "./support/mines.js";
import { addRival, rollUntilOffer } from "./support/monopoly.js";

const LANDSCAPES = [
  { width: 640, height: 360 },
  { width: 667, height: 331 },
];

/** Wholly on the screen, and on top at each of its corners. */
async function expectInFullView(locator) {
  await expect(locator).toBeInViewport({ ratio: 0.99 });
  await expect(locator.page().locator("[data-settling]:visible")).toHaveCount(0);
  const isOnTop = await locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isAt = (x, y) => element.contains(document.elementFromPoint(x, y));
    return [left + 6, right - 6].every((x) => [top + 6, bottom - 6].every((y) => isAt(x, y)));
  });
  expect(isOnTop).toBe(true);
}

test("the board, the stake and the button are on a small phone's first screen, in every language", async ({ page, casino }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  const { languages } = await casino.call("GET", "/api/site");
  expect(languages).toHaveLength(8);
  const parts = { mines: ["#grid", "#action", "#amount .amount"], color: ["#period", "#picks", "#amount .amount"] };
  for (const { code } of languages) {
    for (const [game, selectors] of Object.entries(parts)) {
      await page.goto(casino.url(`/${game}?lang=${code}`));
      await expect(page.locator("#amount input")).not.toHaveValue("");
      await expect(page.locator("html")).toHaveAttribute("lang", code);
      for (const selector of selectors)
        await expect(page.locator(selector), `${game} in ${code}`).toBeInViewport({ ratio: 0.99 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth), `${game} in ${code}`).toBe(360);
    }
  }
});

test("colour fits a phone on its side", async ({ page, casino }) => {
  await page.goto(casino.url("/color"));
  for (const size of LANDSCAPES) {
    await page.setViewportSize(size);
    for (const part of [page.getByRole("timer"), page.getByLabel("Bet amount"), page.locator("#picks")])
      await expect(part).toBeInViewport({ ratio: 0.99 });
  }
});

test("Mines fits a phone on its side", async ({ page, casino }) => {
  await page.goto(casino.url("/mines"));
  await press(page, "Play");
  await expect(page.getByText("Pick a cell")).toBeVisible();
  for (const size of LANDSCAPES) {
    await page.setViewportSize(size);
    // The tap guard hears of the new size just before the next frame.
    await page.evaluate(() => new Promise(requestAnimationFrame));
    for (const part of [cell(page, 1), cell(page, 25), page.locator("#action"), page.getByLabel("Bet amount")])
      await expectInFullView(part);
    expect(await page.evaluate(() => scrollY)).toBe(0);
  }
  await expectAccessible(page);
});

test("a Monopoly move fits the narrowest phone, and one on its side", async ({ page, casino }) => {
  await page.goto(casino.url("/monopoly"));
  await page.getByLabel("Your name").fill("Ada");
  await press(page, "Create free table");
  await addRival(casino, page, "Bea");
  await press(page, "Start game");
  await rollUntilOffer(page);
  for (const size of [{ width: 320, height: 568 }, ...LANDSCAPES]) {
    await page.setViewportSize(size);
    await page.evaluate(() => scrollTo(0, 0));
    const center = await page.locator("#center").boundingBox();
    for (const part of await page.locator("#center :is(.die-holder, .badge, .button)").all()) {
      await expectInFullView(part);
      const { y, height } = await part.boundingBox();
      expect([y >= center.y, y + height <= center.y + center.height]).toEqual([true, true]);
    }
  }
  await expectAccessible(page);
});
