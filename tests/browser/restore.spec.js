// The console after `croupier restore`, and what it says of the backups.

import { mkdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { ALL_DAY } from "./support/clock.js";
import { joinStaff, region, submit, tab } from "./support/console.js";
import { expect, expectAccessible, PHONE, press, test } from "./support/fixtures.js";
import { withWallet } from "./support/wallet.js";

const steps = (page) => region(page, "After the restore").getByRole("listitem");

async function resume(page) {
  await tab(page, "Controls");
  await press(page, "Resume all games");
  await submit(page, {}, "Resume");
  await expect(region(page, "After the restore")).toHaveCount(0);
  await expect(page.getByText("This database was restored")).toHaveCount(0);
}

test("Controls lists what remains after a restore, and shows a backup's age or failure", async ({ page, openCasino }) => {
  const casino = await openCasino();
  await casino.launch({ game: "mines" });
  await casino.restore();
  const backup = async () => (await casino.call("GET", "/api/admin/controls")).backup;
  await expect.poll(async () => (await backup()).latestAt).not.toBeNull();
  await joinStaff(page, casino, "ada", "admin");
  await expect(page.getByText("This database was restored")).toBeVisible();
  await tab(page, "Controls");
  await expect(steps(page)).toHaveText([/^Enter exclusions/, /^Check staff/, /^Send your transfers/, /^Settle/, /^Resume/]);
  await expect(region(page, "Backups")).toContainText(/working.*Latest.*\d+\s(s|min) ago/);
  await expectAccessible(page);
  await resume(page);

  await page.goto("about:blank");
  await casino.kill();
  for (const name of ["backups", "last-backup.json"]) rmSync(path.join(casino.folder, name), { recursive: true });
  // A folder, where the next backup has a file to write.
  mkdirSync(path.join(casino.folder, "last-backup.json"));
  await casino.start();
  await expect.poll(async () => (await backup()).failure).not.toBeNull();
  await page.setViewportSize(PHONE);
  await page.goto(casino.url("/console#/controls"));
  await expect(page.getByText(/^The scheduled backup failed: .*last-backup/)).toBeVisible();
  await expect(region(page, "Backups")).toContainText(/failing.*None yet/);
  await expectAccessible(page);
});

test("held payments download as CSV, and are released or dropped, singly and all", async ({ page, openCasino }) => {
  const users = ["ann", "bob", "cat", "dan"];
  for (const [single, rest] of [
    ["Drop", "Release"],
    ["Release", "Drop"],
  ]) {
    const { casino, wallet, tokenOf } = await withWallet(openCasino, { users, settings: { ...ALL_DAY, COLOR__CURRENCY: "USD" } });
    for (const user of users) await casino.call("POST", "/api/game/bet", { color: "red", amount: 10 }, await tokenOf(user));
    await casino.restore();
    await joinStaff(page, casino, "ada", "admin");
    await tab(page, "Controls");
    await expect(steps(page)).toContainText([/^Enter exclusions/, /^Decide on the held payments \(4\)/, /^Resume/]);
    await steps(page).getByRole("link", { name: "Payments" }).click();
    const rows = page.getByRole("region", { name: /^Held after a restore/ }).locator("tbody tr");
    await expect(rows).toHaveText(users.map((user) => new RegExp(`^rollback.*${user}.*10\\.00\\sUSD.*held`, "s")));
    await expectAccessible(page);
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "CSV")]);
    const lines = readFileSync(await download.path(), "utf8").trim().split("\n");
    expect(lines.map((line) => line.split(",")[1])).toEqual(["playerId", ...users]);

    // Another member's decision moves every row up, and the buttons must move with them.
    await casino.call("POST", `/api/admin/payments/${lines[1].split(",")[0]}/drop`, { reason: "Closed" });
    await expect(rows).toHaveCount(3);
    await press(rows.first(), single);
    await expect(page.getByRole("dialog").getByRole("heading")).toHaveText(/rollback of 10\.00\sUSD for bob$/);
    await submit(page, { Reason: "Looked up" }, single);
    await expect(rows).toHaveCount(2);
    await press(page, `${rest} all`);
    await submit(page, { Reason: "Looked up" }, rest);
    await expect(rows).toHaveCount(0);

    const refunded = () => users.filter((user) => wallet.balance(user) === 100_000n);
    expect(refunded()).toEqual([]);
    await resume(page);
    await expect.poll(async () => (await casino.call("GET", "/api/admin/payments")).queued).toBe(0);
    expect(refunded()).toEqual(single === "Release" ? ["bob"] : ["cat", "dan"]);
    await page.setViewportSize(PHONE);
  }
});
