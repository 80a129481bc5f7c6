// Using the console.

import { expect, press } from "./fixtures.js";

export const PASSWORD = "a long staff password";
/** What Chromium itself logs for a refusal. */
export const REFUSED = /status of 4\d\d/;

export const region = (page, name) => page.getByRole("region", { name, exact: true });

export async function openPlayer(page, casino, playerId) {
  await page.goto(casino.url(`/console#/player/${encodeURIComponent(playerId)}`));
  await expect(region(page, "Balances")).toBeVisible();
}

export async function tab(page, name) {
  await page.getByRole("navigation", { name: "Console" }).getByRole("link", { name }).click();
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
  await expect(page.getByRole("region", { name: "Live actors" })).toBeVisible();
}

export async function joinStaff(page, casino, name, role) {
  await setUp(page, (await casino.call("POST", "/api/admin/staff", { name, role })).setupUrl);
}
