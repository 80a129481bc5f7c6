import { joinStaff, region, submit, tab } from "./support/console.js";
import { expect, expectAccessible, MARKUP, press, test } from "./support/fixtures.js";

const SCRIPTED_SVG = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="4" fill="teal"/>
  <script>document.documentElement.setAttribute("data-ran", "yes")</script></svg>`;

test("an admin previews and sets the look and a language, and a picture runs no script", async ({ page, openCasino, watch }) => {
  const casino = await openCasino();
  await joinStaff(page, casino, "ada", "admin");
  await tab(page, "Brand");
  const [look, preview] = [region(page, "Look"), region(page, "Preview")];
  await look.getByLabel("Name", { exact: true }).fill(MARKUP);
  await look.getByLabel("Accent colour", { exact: true }).fill("#2ee6a6");
  await look.getByLabel("Background colour", { exact: true }).fill("#ffe0e0");
  const logo = { name: "logo.svg", mimeType: "image/svg+xml", buffer: Buffer.from(SCRIPTED_SVG) };
  await look.getByLabel("Logo", { exact: true }).setInputFiles(logo);
  await expect(preview.getByAltText("Logo")).toHaveAttribute("src", /^data:/);
  await expect(preview.getByText("Play", { exact: true })).toHaveCSS("background-color", "rgb(46, 230, 166)");
  await expect(preview).toContainText("the background becomes");
  await expectAccessible(page);
  const unsaved = await look.elementHandle();
  await press(look, "Save");
  await unsaved.waitForElementState("hidden");

  await press(page, "Add a language");
  await submit(page, { Code: "DE", "Its own name": "Deutsch" }, "Add");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.getByLabel("Search keys and texts").fill("mines.name");
  await press(page, "Edit mines.name");
  await submit(page, { Text: "Minen" }, "Save text");
  await expect(region(page, "Texts")).toContainText("Minen");

  const player = await page.context().newPage();
  await player.goto(casino.url("/mines?lang=de"));
  await expect(player).toHaveTitle(`Minen · ${MARKUP}`);
  watch.allow(/Blocked script execution|Content Security Policy/);
  await player.goto(casino.url(await player.locator("#brand img").getAttribute("src")));
  await expect(player.locator("circle")).toBeVisible();
  await expect(player.locator("svg")).not.toHaveAttribute("data-ran");
  await player.close();

  await press(page, "Reset mines.name");
  await expect(region(page, "Texts")).not.toContainText("Minen");
  await page.goto(casino.url("/console#/log"));
  await expect(page.getByRole("row", { name: /Brand changed.*Text mines\.name \(de\)/ })).toHaveCount(2);
});
