// Which language a page speaks, and whose name it carries.

import { readFileSync } from "node:fs";
import { expect, expectAccessible, expectBalance, press, test } from "./support/fixtures.js";

const textsOf = (code) => JSON.parse(readFileSync(new URL(`../../static/text/${code}.json`, import.meta.url), "utf8"));
const speaks = (page, code) => expect(page.locator("html")).toHaveAttribute("lang", code);

test.describe("in a Turkish browser", () => {
  test.use({ locale: "tr-TR" });

  test("the address goes before the player's choice, and that before the browser", async ({ page, casino }) => {
    const shows = (code) => expect(page.getByText(textsOf(code)["lobby.tryDemo"])).toBeVisible();
    await page.goto(casino.url("/"));
    await shows("tr");
    await press(page, "Dil");
    await press(page, "Русский");
    await shows("ru");
    for (const [asked, code] of [["pt-BR", "pt"], ["PT", "pt"], ["xx", "en"], ["ar", "ar"], ["", "ru"]]) {
      await page.goto(casino.url(`/?lang=${asked}`));
      await shows(code);
      await speaks(page, code);
      await expect(page.locator("html")).toHaveAttribute("dir", code === "ar" ? "rtl" : "ltr");
    }
    await page.goto(casino.url("/console?lang=ar"));
    await expect(page.getByRole("heading", { name: "Console" })).toBeVisible();
    await speaks(page, "en");
  });
});

test("a launch's language lasts for its tab, until the player chooses another", async ({ page, casino }) => {
  await page.goto((await casino.launch({ game: "mines", lang: "es" })).url);
  await expectBalance(page, "100,00");
  await page.goto(casino.url("/verify"));
  await expect(page).toHaveTitle("Verificar un resultado · Croupier");
  await page.goto(casino.url("/color"));
  await press(page, "Menú");
  await press(page, "Idioma");
  await press(page, "हिन्दी");
  await expectBalance(page, "100.00");
  await page.evaluate(() => history.go(-2));
  await page.waitForURL(/mines/);
  await expectBalance(page, "100.00");
  await speaks(page, "hi");
});

test("a refusal is worded from its code, and an unknown code in general", async ({ page, casino, watch }) => {
  watch.allow(/status of 40[01]/);
  const ru = textsOf("ru");
  await page.goto(casino.url("/?lang=ru"));
  await press(page, ru["common.logIn"]);
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel(ru["account.username"]).fill("nobody");
  await dialog.getByLabel(ru["account.password"]).fill("a wrong password");
  await press(dialog, ru["common.logIn"]);
  await expect(dialog).toContainText(ru["refusal.wrong_login"]);
  await page.route("**/api/auth/login", (route) => route.fulfill({ status: 400, json: { message: "No", code: "unheard_of" } }));
  await press(dialog, ru["common.logIn"]);
  await expect(dialog).toContainText(ru["error.refused"]);
});

test("a branded page never names us, and its header stays slim on a small phone", async ({ page, openCasino }) => {
  const casino = await openCasino();
  await casino.call("PUT", "/api/admin/brand", { name: "Lucky <b>Lotus", accentColor: "#ff4fa3", backgroundColor: "#1c0b24" });
  await page.setViewportSize({ width: 360, height: 640 });
  for (const [route, code] of [["/verify", "hi"], ["/mines", "ru"], ["/", "ar"]]) {
    await page.goto(casino.url(`${route}?lang=${code}`));
    await expect(page.locator("#main")).toBeVisible();
    await expect(page).toHaveTitle(/Lucky <b>Lotus$/);
    expect((await page.getByRole("banner").boundingBox()).height).toBeLessThan(75);
    await page.locator("#tools button").last().click();
    await expect(page.getByRole("dialog")).toBeVisible();
    expect(await page.locator("body").ariaSnapshot()).not.toMatch(/croupier/i);
  }
  await expectAccessible(page);
});
