// Free bets: what they cost, and a grant to many.

import { downloadedRows, joinStaff, openPlayer, REFUSED, rowsOf, submit, tab } from "./support/console.js";
import { expect, expectAccessible, MARKUP, NETWORK_DOWN, PHONE, press, test } from "./support/fixtures.js";
import { addPlayer, minesSeat } from "./support/history.js";

const TERMS = { "Number of bets": "3", "Stake of each": "0.5", "Win cap": "20", Campaign: "Spring", Reason: "Newsletter" };

async function openGrant(page, casino) {
  await joinStaff(page, casino, "fay", "finance");
  await tab(page, "Free bets");
  await page.getByRole("link", { name: "Grant to many" }).click();
}

async function grantsOf(casino) {
  const days = new URLSearchParams({ from: new Date(Date.now() - 86_400_000).toISOString().slice(0, 10) });
  return (await casino.call("GET", `/api/admin/reports/bonuses?${days}`)).map(({ grants, players }) => ({ grants, players }));
}

test("a grant has a campaign and a cap, and the list and the report say what it cost", async ({ page, openCasino }) => {
  const casino = await openCasino();
  for (const playerId of ["ann", "bob"]) await addPlayer(casino, playerId, "1");
  const plain = { bonusId: "plain", playerId: "bob", currency: "USD", count: 2, betAmount: "1", expiresAt: "2099-01-01T00:00:00Z" };
  await casino.call("POST", "/api/operator/bonuses", plain);
  await joinStaff(page, casino, "fay", "finance");
  await openPlayer(page, casino, "ann");
  await press(page, "Grant free bets");
  const terms = { ...TERMS, "Number of bets": "40", "Stake of each": "1", "Win cap": "1.5", Campaign: MARKUP };
  await submit(page, terms, /^Grant/);
  await expect(rowsOf(page, "Free bets")).toHaveText([/40 of 40 left.*Cap 1\.50\sUSD/]);

  const [{ bonusId }] = (await casino.call("GET", "/api/admin/bonuses?playerId=ann")).bonuses;
  const seat = await minesSeat(casino, "ann");
  for (let wins = 0; wins < 2; ) wins += (await seat.round("1", 3, bonusId)).isWin;
  seat.close();
  await tab(page, "Free bets");
  await expect(rowsOf(page, "Grants")).toHaveText([/^ann.*1\.50\sUSD.*used up/, /^bob.*0 of 2.*0\.00\sUSD/]);
  await expect(rowsOf(page, "Campaigns").filter({ hasText: MARKUP })).toContainText(/of 401\.50\sUSD/);
  await expectAccessible(page);
  await rowsOf(page, "Campaigns").getByRole("link", { name: MARKUP }).click();
  await expect(rowsOf(page, "Grants")).toHaveText([/^ann/]);
  await submit(page, { Campaign: "", "Player id": "bob" }, "Filter");
  await press(page, "Take back");
  await submit(page, { Reason: "A mistake" }, "Take back");
  await expect(rowsOf(page, "Grants")).toHaveText([/^bob.*taken back/]);

  await tab(page, "Reports");
  expect(await downloadedRows(page, "Free bets CSV")).toContainEqual(expect.objectContaining({ campaign: MARKUP, cost: "1.50" }));
});

test("a pasted or uploaded list is shown before anything is granted", async ({ page, openCasino, watch }) => {
  watch.allow(REFUSED);
  const casino = await openCasino();
  for (const playerId of ["ann", "bob", "zoë"]) await addPlayer(casino, playerId, "1");
  await page.setViewportSize(PHONE);
  await openGrant(page, casino);
  const recognised = page.getByRole("list", { name: "Recognised players" }).getByRole("listitem");
  const grant = page.getByRole("button", { name: /^Grant/ });

  await submit(page, { "Player ids": "ann,1\nbob,2" }, "Check the list");
  await expect(page.getByLabel("Player ids")).toHaveAccessibleDescription(/line 1 has several columns/);
  await submit(page, { "Player ids": "nobody" }, "Check the list");
  await expect(page.getByText("No player was recognised.")).toBeVisible();
  await expect(grant).toHaveCount(0);
  await submit(page, { "Player ids": `ann\n\n${MARKUP}\n bob \nann` }, "Check the list");
  await expect(recognised).toHaveText(["ann", "bob"]);
  await expect(rowsOf(page, "Unknown lines")).toHaveText([`3${MARKUP}`]);
  await expect(page.getByText("1 repeat left out.")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Currency").selectOption("USD");
  await page.getByLabel("Player ids").fill("ann");
  await expect(grant).toHaveCount(0);

  const upload = (buffer) => page.getByLabel("Upload a file").setInputFiles({ name: "list.csv", mimeType: "text/csv", buffer });
  await upload(Buffer.from("PK\x03\x04\0\0"));
  await expect(page.getByLabel("Upload a file")).toHaveAccessibleDescription(/not a text file/);
  await upload(Buffer.from("\ufeffName\tPlayer ID\r\nZoë\tzoë\r\nAnn\tann\r\nBob\tbob\r\n", "utf16le"));
  await expect(recognised).toHaveText(["zoë", "ann", "bob"]);
  await submit(page, { ...TERMS, "Stake of each": "0.001" }, /^Grant/);
  await expect(page.getByLabel("Stake of each")).toHaveAttribute("aria-invalid", "true");
  expect(await grantsOf(casino)).toEqual([]);

  await page.getByLabel("Stake of each").fill("0.5");
  await expect(grant).toHaveText(/^Grant 3 free bets of 0\.50\sUSD to each of 3 players, to win at most 20\.00\sUSD, until /);
  await grant.dblclick();
  await expect(page.getByText("Granted to 3 players.")).toBeVisible();
  await press(page, "Done");
  await expect(rowsOf(page, "Grants")).toHaveCount(3);
  await expectAccessible(page);
  await page.goBack();
  await expect(page.getByLabel("Player ids")).toHaveValue("");
  expect(await grantsOf(casino)).toEqual([{ grants: 3, players: 3 }]);
});

test("after a lost reply, and a reload, the same grant is finished and no other can begin", async ({ page, openCasino, watch }) => {
  watch.allow(NETWORK_DOWN);
  const casino = await openCasino();
  const ids = Array.from({ length: 520 }, (_, index) => `p${index}`);
  for (let from = 0; from < ids.length; from += 40) await Promise.all(ids.slice(from, from + 40).map((id) => addPlayer(casino, id)));
  await casino.call("PUT", "/api/operator/players/p519/limits", { timeoutUntil: new Date(Date.now() + 2 * 86_400_000) });
  await openGrant(page, casino);
  await submit(page, { "Player ids": ids.join("\n") }, "Check the list");
  await page.getByLabel("Currency").selectOption("USD");
  await page.route("**/bonuses/bulk", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await submit(page, TERMS, /^Grant/);
  await expect(page.getByText("No answer has come for 520 players")).toBeVisible();
  expect(await grantsOf(casino)).toEqual([{ grants: 500, players: 500 }]);

  await tab(page, "Overview");
  await page.reload();
  await page.getByRole("link", { name: "Finish it" }).click();
  await expect(page.getByRole("button", { name: "Send the rest again" })).toBeVisible();
  await expect(page.getByLabel("Player ids")).toHaveCount(0);
  await press(page, "Send the rest again");
  await expect(page.getByText("Granted to 519 players.")).toBeVisible();
  await expect(rowsOf(page, "Refused")).toHaveText([/^p519./]);
  await expect(page.getByText("is unfinished")).toHaveCount(0);
  expect(await grantsOf(casino)).toEqual([{ grants: 519, players: 519 }]);
});
