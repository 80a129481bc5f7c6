// Using the console.

import { readFileSync } from "node:fs";
import { expect, press } from "./fixtures.js";

export const PASSWORD = "a long staff password";
/** What Chromium itself logs for a refusal. */
export const REFUSED = /status of 4\d\d/;

export const region = (page, name) => page.getByRole("region", { name, exact: true });

export async function openPlayer(page, casino, playerId) {
  await page.goto(casino.url(`/console#/player/${encodeURIComponent(playerId)}`));
  await expect(region(page, "Balances")).toBeVisible();
}

export const rowsOf = (page, name) => page.getByRole("table", { name, exact: true }).locator("tbody tr");

export async function tab(page, name) {
  const follow = (list, name) => page.getByRole("navigation", { name: list }).getByRole("link", { name }).click();
  const isSetup = ["Staff", "Keys", "Brand"].includes(name);
  await follow("Console", isSetup ? "Setup" : name);
  if (isSetup) await follow("Setup", name);
  await expect(page).toHaveTitle(new RegExp(`^${name}`));
  await expect(page.getByText("Loading…")).toHaveCount(0);
}

/** Fills the fields whose labels begin so, and presses the form's button. */
export async function submit(page, values, action) {
  const form = page.locator("form").filter({ has: page.getByRole("button", { name: action, exact: true }) });
  for (const [label, value] of Object.entries(values)) await form.getByLabel(label).first().fill(value);
  await press(form, action);
}

/** With a name, the link is the first admin's. */
export async function setUp(page, link, name) {
  await page.goto(link);
  const values = { ...(name && { Name: name }), "New password": PASSWORD, "New password again": PASSWORD };
  await submit(page, values, name ? "Create admin" : "Set password");
  await expect(page).toHaveTitle(/^Overview/);
  await expect(page.getByText("Loading…")).toHaveCount(0);
}

export async function joinStaff(page, casino, name, role) {
  await setUp(page, (await casino.call("POST", "/api/admin/staff", { name, role })).setupUrl);
}

/** Presses a button, and resolves to the text of the file that it saves. */
export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path(), "utf8");
}

/** A CSV file without quoted cells, as objects. */
export async function downloadedRows(page, name) {
  const [head, ...lines] = (await downloaded(page, name)).trim().split(/\r?\n/).map((line) => line.split(","));
  return lines.map((cells) => Object.fromEntries(head.map((title, index) => [title, cells[index]])));
}
