// Support finds a round, keeps their place, and is told what each thing is.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { joinStaff, openPlayer, REFUSED, region, rowsOf, submit, tab } from "./support/console.js";
import { expect, expectAccessible, MARKUP, press, test } from "./support/fixtures.js";
import { seatTwo } from "./support/monopoly.js";

test.use({ timezoneId: "Asia/Kolkata" });

test("transactions filter by time and game, and Back returns to the same row", async ({ page, friend, casino }) => {
  const { playerId, url } = await casino.launch({ game: "mines" });
  await friend.goto(url);
  await friend.getByRole("button", { name: /^Play/ }).click();
  await expect(friend.getByText("Pick a cell")).toBeVisible();
  const deposit = { playerId, currency: "USD", type: "deposit", amount: 1 };
  await Promise.all(
    Array.from({ length: 120 }, () =>
      casino.call("POST", "/api/operator/transfers", { ...deposit, id: crypto.randomUUID() }),
    ),
  );
  await joinStaff(page, casino, "finder", "admin");
  await openPlayer(page, casino, playerId);
  const [list, rows] = [region(page, "Transactions"), rowsOf(page, "Transactions in USD")];

  await list.getByLabel("Game").selectOption("Mines");
  await press(list, "Filter");
  await expect(rows).toHaveText([/Stake · Mines/]);
  await submit(page, { To: "2020-01-01T00:00" }, "Filter");
  await expect(list).toContainText("No transaction matches.");
  const [stake] = await casino.call("GET", `/api/admin/players/${playerId}/transactions?currency=USD&game=mines`);
  const itsMinute = new Date(Date.parse(stake.createdAt) + 5.5 * 3_600_000).toISOString().slice(0, 16);
  await submit(page, { From: itsMinute, To: itsMinute }, "Filter");
  await expect(rows).toHaveCount(1);

  await list.getByLabel("Game").selectOption("Cashier");
  await submit(page, { To: "" }, "Filter");
  await press(list, "Show older");
  await expect(rows).toHaveCount(100);
  const link = rows.nth(90).getByRole("link");
  await link.scrollIntoViewIfNeeded();
  const [name, box] = [await link.textContent(), await link.boundingBox()];
  await link.click();
  await expect(region(page, "Timeline")).toBeVisible();
  await page.goBack();
  await expect(link).toHaveText(name);
  expect(await link.boundingBox()).toEqual(box);
  await page.reload();
  await expect(list.getByLabel("Game")).toHaveValue("cashier");
  await expect(list.getByLabel("From")).toHaveValue(itsMinute);

  await test.step("the other lists", async () => {
    await tab(page, "Actors");
    await press(page, "Age");
    await page.getByRole("table", { name: "Actors" }).getByRole("link", { name: "Wallet" }).click();
    await page.goBack();
    await expect(page.getByRole("columnheader", { name: "Age" })).toHaveAttribute("aria-sort", "descending");

    await tab(page, "Log");
    await page.getByLabel("What").selectOption("Deposit");
    await submit(page, { Who: "Operator KEY" }, "Filter");
    await expect(page).toHaveURL(/who=/);
    await press(page, "Show older");
    await rowsOf(page, "Changes").nth(80).getByRole("link").click();
    await expect(region(page, "Balances")).toBeVisible();
    await page.goBack();
    await expect(rowsOf(page, "Changes").nth(80)).toBeInViewport();
  });

  await test.step("a report's file has the dates typed", async () => {
    await tab(page, "Reports");
    await page.getByLabel("From", { exact: true }).fill("2024-02-01");
    await page.getByLabel("To", { exact: true }).fill("2024-02-29");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Revenue CSV")]);
    expect(download.suggestedFilename()).toMatch(/2024-02-01.*2024-02-29/);
    await expect(page).toHaveURL(/from=2024-02-01/);
    await tab(page, "Staff");
    await page.goBack();
    await expect(page.getByLabel("From", { exact: true })).toHaveValue("2024-02-01");
  });
});

test("a player's page opens on their restrictions, and follows the member's role", async ({ page, casino, watch }) => {
  watch.allow(REFUSED);
  const playerId = "..";
  const other = await casino.launch({ game: "mines" });
  await casino.call("POST", "/api/operator/launch", { playerId, currency: "USD", game: "mines" });
  await page.clock.install();
  await joinStaff(page, casino, "changer", "support");
  await openPlayer(page, casino, other.playerId);
  await openPlayer(page, casino, playerId);
  await press(page, "Block");
  await submit(page, { Reason: MARKUP }, "Block");
  await press(page, "Set a limit");
  await page.getByLabel("Currency").selectOption("USD");
  await submit(page, { Amount: "20", Reason: "Asked by phone" }, /^Set /);
  const restrictions = region(page, "Restrictions");
  await expect(restrictions).toContainText(/Daily loss limit of 20\.00\sUSD\. Set by changer.*Reason: Asked by phone/);
  await expect(restrictions).toContainText(`Reason: ${MARKUP}`);
  await expectAccessible(page);

  await test.step("a newer block is not lifted unseen", async () => {
    await press(page, "Unblock");
    for (const blocked of [false, true])
      await casino.call("PUT", "/api/admin/players/=../blocked", { blocked, reason: "Chargeback" });
    await submit(page, { Reason: "Cleared up" }, "Unblock");
    await expect(page.getByRole("dialog")).toContainText("Not saved");
    await expect(restrictions).toContainText("Reason: Chargeback");
  });

  await casino.call("PUT", "/api/admin/staff/changer", { role: "finance" });
  await page.clock.runFor(10_000);
  await expect(page.getByTitle("Your account")).toContainText("finance");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Reports" })).toBeVisible();
  await expect(rowsOf(page, "Changes").nth(2)).toContainText("Limit or break changedDaily loss limit USD 20.00");

  await press(page, "Deposit");
  await page.goBack();
  await expect(page.getByText(other.playerId).first()).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("free bets, and names from a table, are found and called what they are", async ({ page, friend, casino }) => {
  await seatTwo(casino, page, friend, ["Zebedee", "Grace"]);
  const { playerId, url } = await casino.launch({ game: "mines" });
  const grant = {
    bonusId: playerId,
    playerId,
    currency: "USD",
    count: 3,
    betAmount: 2,
    expiresAt: "2099-01-01T00:00:00Z",
  };
  await casino.call("POST", "/api/operator/bonuses", grant);
  await joinStaff(page, casino, "reader", "finance");
  await tab(page, "Players");
  await submit(page, { "Player, round": "zebed" }, "Search");
  await rowsOf(page, "Names at tables").getByRole("link").click();
  await expect(region(page, "Timeline")).toContainText("Zebedee sat down");

  await friend.goto(url);
  await friend.getByRole("button", { name: /^Play/ }).click();
  await expect(friend.getByText("Pick a cell")).toBeVisible();
  await openPlayer(page, casino, playerId);
  await press(page, "Take back");
  await submit(page, { Reason: "Abuse" }, "Take back");
  await expect(rowsOf(page, "Free bets")).toHaveText([/^2 of 3 taken back/]);
  await expect(rowsOf(page, "Open rounds")).toContainText(/free bet 2\.00\sUSD/);
  await expect(rowsOf(page, "Transactions in USD").first()).toContainText("Free bet of 2.00");

  const round = await rowsOf(page, "Open rounds").getByRole("link").textContent();
  await tab(page, "Players");
  await submit(page, { "Player, round": round }, "Search");
  await expect(rowsOf(page, "Timelines")).toHaveText([/^round \d+Mines: free bet of 2\.00/]);
});

test("the log has plain words, and a filter, for every action that the server records", async ({ page, casino }) => {
  const root = path.resolve(import.meta.dirname, "../..");
  const code = ["src", "actors/src"]
    .flatMap((folder) =>
      readdirSync(path.join(root, folder), { recursive: true }).map((file) => path.join(root, folder, file)),
    )
    .filter((file) => file.endsWith(".rs"))
    .map((file) => readFileSync(file, "utf8"))
    .join("");
  const statements = code.match(/(\.record|\.append|\blogged)\([^;]*|let action = [^;]*/g);
  const actions = new Set(statements.flatMap((statement) => statement.match(/(?<=")[a-z]+\.[a-z_]+(?=")/g) ?? []));
  expect([...actions]).toEqual(expect.arrayContaining(["cashier.deposit", "payment.retry", "bonus.cancel"]));

  await joinStaff(page, casino, "auditor", "read-only");
  await tab(page, "Log");
  const offered = await page.getByLabel("What").evaluate((list) => [...list.options].map(({ value }) => value));
  expect([...actions].filter((action) => !offered.includes(action))).toEqual([]);
});
