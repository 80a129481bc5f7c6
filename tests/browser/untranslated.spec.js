// Finds words that bypass the catalogue. The brand adds a language without a Latin letter, in which Intl has none either.

import { expect, test } from "./support/fixtures.js";

const LANGUAGE = "uk";
const NOT_WORDS = [
  /HMAC-SHA256\(.*\)|SHA-256/g,
  /DEMO|USD/g,
  // Hashes and seeds, then the names that the server makes up for players.
  /\b[0-9a-f]{6,}\b/g,
  /Guest[ -]?\w+|^([A-Z][a-z]+ ){2}[A-Z][a-z]+$/g,
];

const disguise = (text) => text.replace(/\{\w+\}|[a-z]/gi, (found) => (found.length > 1 ? found : "ж"));

async function latinWords(page) {
  const texts = await page.evaluate(() => {
    const found = [document.title];
    for (const element of document.body.querySelectorAll(":not(script, noscript)")) {
      found.push(...["aria-label", "title", "placeholder", "alt"].map((name) => element.getAttribute(name) ?? ""));
      // Another language's own name is marked as such.
      if (!element.closest("body [lang]")) found.push(...[...element.childNodes].map((node) => node.nodeValue ?? ""));
    }
    return found;
  });
  return texts.filter((text) => /[a-z]{2}/i.test(NOT_WORDS.reduce((rest, pattern) => rest.replace(pattern, ""), text)));
}

test("no page, menu or dialog has words of its own", async ({ page, openCasino }) => {
  const casino = await openCasino();
  const english = await (await fetch(casino.url("/text/en.json"))).json();
  const texts = Object.fromEntries(Object.entries(english).map(([key, text]) => [key, disguise(text)]));
  await casino.call("PUT", "/api/admin/brand", { name: "Жж", texts: { [LANGUAGE]: texts } });
  const { games } = await casino.call("GET", "/api/site");
  const found = new Set();
  const inspect = async () => (await latinWords(page)).forEach((text) => found.add(text));
  let pending = 0;
  page.on("request", () => (pending += 1));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, () => (pending -= 1));
  const loaded = () => expect.poll(() => pending, { intervals: [20] }).toBe(0);

  for (const route of ["", "verify", ...games.map(({ id }) => id)]) {
    await page.goto(casino.url(`/${route}?lang=${LANGUAGE}`));
    await expect(page.locator("main:not(.cover):visible")).toContainText("ж");
    await loaded();
    await inspect();
    if (route === "" || route === "verify") continue;

    const items = page.locator("dialog button.menu-item");
    for (let index = 0, count = 1; index < count; index += 1) {
      await page.locator("#tools button").last().dispatchEvent("click");
      await items.first().waitFor();
      count = await items.count();
      await inspect();
      await items.nth(index).dispatchEvent("click");
      await loaded();
      await inspect();
      await page.evaluate(() => document.querySelectorAll("dialog").forEach((dialog) => dialog.close()));
    }
  }
  expect([...found]).toEqual([]);
});
