import { createHash } from "node:crypto";
import { joinStaff, region, tab } from "./support/console.js";
import { expect, expectAccessible, expectBalance, fromMenu, MARKUP, press, test } from "./support/fixtures.js";
import { addRival, openStakedTable, players } from "./support/monopoly.js";

const events = (page) => page.getByRole("log", { name: "Events" });

async function forfeit(page) {
  await press(page, "Leave");
  await press(page.getByRole("dialog"), "Leave");
}

test("one click from the lobby, a newcomer plays against bots", async ({ page, casino }) => {
  await page.goto(casino.url("/"));
  await page.getByRole("link", { name: /^Practice Monopoly/ }).click();
  await expect(players(page)).toHaveText([/You/, /AdaBot/, /BabbageBot/]);
  await press(page, "Roll the die");
  await page.getByRole("button", { name: "Pass" }).or(events(page).getByText("a $100 fine")).first().click();
  await expect(events(page)).toContainText("Ada rolled");
  await forfeit(page);
  await expect(page.getByRole("dialog")).toContainText("Only bots were left");
  await expect(page.getByRole("link", { name: "Check the dice: Verified" })).toBeVisible();
});

test("the lobby leads back to an open seat", async ({ page, casino }) => {
  await page.goto(casino.url("/monopoly"));
  await press(page, "Create free table");
  await expect(players(page)).toHaveCount(1);
  await page.goto(casino.url("/"));
  await expect(page.locator("#waiting")).toContainText("The game has not started.");
  await page.getByRole("link", { name: "Return to it" }).click();
  await expect(players(page)).toHaveText([/You/]);
});

test("strangers meet by the live list and by a quick match, and one mutes the other", async ({ page, friend, casino }) => {
  await friend.goto(casino.url("/monopoly"));
  const listed = region(friend, "Public tables");
  await expect(listed).toContainText("Nobody is waiting");
  await page.goto(casino.url("/monopoly"));
  await page.getByLabel("Your name").fill(MARKUP);
  await press(page, "Quick match");
  await expect(listed).toContainText(MARKUP);
  await expectAccessible(friend);
  await listed.getByRole("button", { name: /^Join/ }).click();
  await expect(friend.getByRole("heading", { name: "Starting soon" })).toBeVisible();
  await expect(friend.getByRole("timer")).toHaveText(/^0:[01]\d$/);
  // Now, since the button goes when the countdown ends.
  await press(page, "Start game");
  await expect(page.getByRole("button", { name: "Roll the die" })).toBeVisible();

  const say = async (text) => {
    await page.getByRole("textbox", { name: "Message" }).fill(text);
    await page.keyboard.press("Enter");
  };
  await say("first");
  await press(friend, `Mute ${MARKUP}`);
  await say("second");
  await friend.reload();
  await expect(friend.getByText("second")).toBeAttached();
  await expect(friend.getByRole("log", { name: "Chat" }).locator("p:visible")).toHaveCount(0);
  await expectAccessible(friend);
  await press(friend, `Unmute ${MARKUP}`);
  await expect(friend.getByText("second")).toBeVisible();
});

test("a staked seat moves to a second device, and its game is found again", async ({ page, friend, openCasino }) => {
  const casino = await openCasino({ MONOPOLY__CHAT: false });
  const playerId = await openStakedTable(casino, page);
  const rival = await addRival(casino, page, "Bea", "10");
  await expect(page.getByRole("heading", { name: "Chat" })).toBeHidden();
  await press(page, "Start game");

  const { url } = await casino.call("POST", "/api/operator/launch", { playerId, currency: "USD", game: "monopoly" });
  await friend.goto(url);
  await expect(friend.locator(".open-seats")).toContainText(/10\.00\sUSD staked/);
  await expectAccessible(friend);
  await press(friend, "Return to it");
  await expect(page.getByText("You are now playing this seat in another tab or on another device.")).toBeVisible();
  await rival("LEAVE_GAME");
  await expectBalance(friend, "110.00");

  await fromMenu(page, "My games");
  await expect(page.getByRole("row", { name: /1st of 2/ })).toContainText("+10.00");
  await expect(page.getByRole("link", { name: /^Check the dice of \w+: Verified$/ })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await fromMenu(page, "My transactions");
  await page.getByRole("row", { name: /Win/ }).getByRole("link", { name: "Monopoly" }).click();
  await expect(page.getByRole("dialog", { name: "You win!" })).toContainText("20.00");

  // The report leaves out those who met once.
  await friend.route("**/monopoly/pairs?*", (route) => route.continue({ url: `${route.request().url()}&minGames=1` }));
  await joinStaff(friend, casino, "ada", "finance");
  await tab(friend, "Reports");
  const pairs = friend.getByRole("table", { name: "Pairs of players" });
  await expect(pairs.getByRole("row", { name: playerId })).toContainText(/1 \/ 0\s*10\.00\sUSD/);
  await expectAccessible(friend);
});

const OTHER_SEED = "1".repeat(64);
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** Each changes what one side says, and gives the words with which the page must object. */
const LIES = {
  "another seed": {
    fromServer: ({ fairness }) => fairness && Object.assign(fairness, { serverSeed: OTHER_SEED, hashedServerSeed: sha256(OTHER_SEED) }),
    reason: "The revealed seed is not the one that was sealed.",
  },
  "a die that its own record does not have": {
    fromServer: (message) => message.diceRoll && (message.diceRoll = 1 + (message.diceRoll % 6)),
    reason: "The result is not the one that the seeds give.",
  },
  "a client seed of its own": {
    fromPage: (message) => message.clientSeed && (message.clientSeed = "chosen"),
    reason: "The dice do not use the seed that this browser sent.",
  },
};

for (const [name, { fromServer, fromPage, reason }] of Object.entries(LIES)) {
  test(`a server that plays with ${name} is caught`, async ({ page, casino }) => {
    const relay = (to, change) => (text) => {
      const message = JSON.parse(text);
      change?.(message);
      to.send(JSON.stringify(message));
    };
    await page.routeWebSocket(
      (url) => url.pathname === "/",
      (client) => {
        const server = client.connectToServer();
        server.onMessage(relay(client, fromServer));
        client.onMessage(relay(server, fromPage));
      },
    );
    await page.goto(casino.url("/monopoly?practice=1"));
    await press(page, "Roll the die");
    await expect(events(page)).toContainText(" rolled ");
    await forfeit(page);
    await expect(page.getByRole("dialog")).toContainText(reason);
    await expect(page.getByRole("link", { name: "Check the dice: Mismatch" })).toBeVisible();
    await expect(page.locator("#mismatch")).toContainText("failed its fairness check");
  });
}
