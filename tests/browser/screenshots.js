// Photographs each page in each main state, at 1280 and 360 px, and the games on their side, for a person to look at.
// Usage: node tests/browser/screenshots.js FOLDER [lobby|mines|color|monopoly|verify|console|office|restore]...

import { chromium } from "@playwright/test";
import { Casino } from "./support/casino.js";
import { systemChromium } from "./support/chromium.js";
import { setUp, submit, tab } from "./support/console.js";
import { fromMenu, PHONE, press } from "./support/fixtures.js";
import { addPlayer, ageByAWeek, minesSeat } from "./support/history.js";
import { open, playUntil } from "./support/mines.js";
import { autoplay, inviteLink } from "./support/monopoly.js";
import { withWallet } from "./support/wallet.js";

const DESKTOP = { width: 1280, height: 800 };
const LANDSCAPE = { width: 667, height: 331 };
const [folder, ...wanted] = process.argv.slice(2);

const SCENES = {
  async lobby(page) {
    await page.goto(casino.url("/"));
    await page.getByText("No account needed").waitFor();
    await shoot(page, "lobby");
    await press(page, "Create account");
    await shoot(page, "lobby-register");
    await press(page, "Close");
    await press(page, "Play as guest");
    await page.locator("#balance").waitFor();
    await shoot(page, "lobby-guest");
    await page.goto(casino.url("/mines?operator=x&authToken=y&currency=USD"));
    await page.getByText("no longer works").waitFor();
    await shoot(page, "lobby-dead-link");
  },

  async mines(page) {
    const { playerId, url } = await casino.launch({ game: "mines", funds: "1250" });
    await page.goto(url);
    await press(page, "2");
    await shoot(page, "mines-ready");
    do await playUntil(page, "star");
    while (!((await open(page, 7)) && (await open(page, 19)) && (await open(page, 4))));
    await shoot(page, "mines");
    await page.getByRole("button", { name: /^Cash out/ }).click();
    await shoot(page, "mines-won");
    await press(page, "24 bombs");
    await playUntil(page, "bomb");
    await shoot(page, "mines-lost");
    await press(page, "Menu");
    await shoot(page, "mines-menu");
    await press(page, "Close");
    for (const item of ["My bet history", "Provably fair settings", "Game rules", "Change avatar", "My transactions"]) {
      await fromMenu(page, item);
      await shoot(page, `mines-${item.split(" ").at(-1)}`);
      await press(page, "Close");
    }
    await casino.call("POST", "/api/operator/bonuses", {
      bonusId: playerId,
      playerId,
      currency: "USD",
      count: 5,
      betAmount: "1",
      expiresAt: "2099-01-01T00:00:00Z",
    });
    await press(page, "Custom number of bombs");
    await page.getByLabel("Custom count").fill("12");
    await page.getByText("5 free bets").waitFor();
    await page.context().setOffline(true);
    await shoot(page, "mines-free-bets-offline");
  },

  async color(page) {
    const rival = (await casino.call("POST", "/api/auth/guest")).token;
    await casino.call("PUT", "/api/admin/color/tables/quick", { periodDuration: 9, bettingDuration: 6 });
    await page.goto(casino.url("/color?table=quick"));
    for (const [round, choice] of ["purple", "red", "green", "red"].entries()) {
      await page.waitForFunction(() => document.querySelector("#countdown").textContent === "0:06");
      for (const [index, color] of ["green", "purple", "red"].entries()) {
        await casino.call("POST", "/api/game/bet?table=quick", { color, amount: 12 + 9 * ((index + round) % 3) }, rival);
      }
      await page.getByLabel("Bet amount").fill("50");
      await press(page, `Bet on ${choice}`);
      if (round === 3) {
        await page.locator(".toasts").getByText(/on red/).waitFor();
        await page.locator(".toasts").evaluate((tray) => tray.replaceChildren());
        await shoot(page, "color");
      }
      await page.getByText("Betting is closed").waitFor();
    }
    await shoot(page, "color-locked");
    await page.getByText("Place your bets").waitFor();
    await shoot(page, "color-settled");
    await page.locator("#bets button").first().click();
    await page.getByText("Yours").waitFor();
    await shoot(page, "color-period");
  },

  async monopoly(page) {
    const friends = [await newPage(), await newPage()];
    await page.goto(casino.url("/monopoly"));
    await page.getByLabel("Your name").fill("Ada");
    await press(page, "Staked");
    await page.getByRole("table", { name: "Prizes" }).waitFor();
    await shoot(page, "monopoly-create");
    await page.getByRole("button", { name: /^Create and pay/ }).click();
    for (const [index, friend] of friends.entries()) {
      await friend.goto(await inviteLink(page));
      await friend.getByLabel("Your name").fill(["Grace", "Linus"][index]);
      await friend.getByRole("table", { name: "Prizes" }).waitFor();
      if (index === 0) await shoot(friend, "monopoly-join");
      await friend.getByRole("button", { name: /^Join and pay/ }).click();
      await friend.getByRole("textbox", { name: "Message" }).fill(["Marvin Gardens is mine.", "We shall see!"][index]);
      await press(friend, "Send");
      await autoplay(friend, { sells: true });
    }
    await shoot(page, "monopoly-waiting");
    await press(page, "Start game");
    for (let offers = 0; offers < 3;) {
      const offer = page.locator('#center button[aria-disabled="false"]').first();
      if (!(await offer.textContent()).startsWith("Roll") && ++offers === 3) await shoot(page, "monopoly");
      await offer.click();
    }
    await autoplay(page, { sells: false });
    await page.getByRole("dialog").waitFor({ timeout: 120_000 });
    await shoot(page, "monopoly-debt");
    await autoplay(page, { sells: true });
    await page.getByRole("table", { name: "Final standings" }).waitFor({ timeout: 120_000 });
    await shoot(page, "monopoly-standings");
    await page.goto(casino.url(await page.getByRole("link", { name: "Check the dice" }).getAttribute("href")));
    await shoot(page, "monopoly-verified");
  },

  async verify(page) {
    await page.goto(casino.url("/verify#serverSeed=server+seed&clientSeed=client+seed&reported=19,16,6"));
    await shoot(page, "verify");
    await page.goto(casino.url("/verify#game=color&serverSeed=seed&periodId=20260101001&reported=none"));
    await shoot(page, "verify-color");
  },

  async console(page) {
    await page.goto(casino.url("/console"));
    await shoot(page, "console-login");
    await setUp(page, casino.setupUrl, "ada");
    const player = await newPage();
    const { playerId, url } = await casino.launch({ game: "mines", funds: "250", nickname: "Lucky Luisa" });
    await player.goto(url);
    await press(player, "24 bombs");
    await playUntil(player, "bomb");
    await press(player, "3 bombs");
    await playUntil(player, "star");
    await player.getByRole("button", { name: /^Cash out/ }).click();
    await casino.call("POST", "/api/admin/staff", { name: "sam", role: "support" });
    await tab(page, "Actors");
    await page.getByText("Wallet queue").waitFor();
    await shoot(page, "console-actors");
    await page.getByRole("link", { name: "Lucky Luisa" }).click();
    await shoot(page, "console-actor");
    await tab(page, "Players");
    await submit(page, { "Player, round": "1" }, "Search");
    await shoot(page, "console-search");
    await page.goto(casino.url(`/console#/player/${playerId}`));
    await press(page, "Deposit");
    await submit(page, { Amount: "1,50", Reason: "Goodwill, ticket 4412" }, /^Deposit/);
    await shoot(page, "console-cashier");
    await submit(page, { Amount: "15" }, /^Deposit/);
    await press(page, "Grant free bets");
    await submit(page, { "Number of bets": "5", "Stake of each": "0.5", Reason: "Welcome back" }, /^Grant/);
    await page.getByRole("status").getByText("Free bets granted").waitFor();
    await page.getByRole("status").getByText("Free bets granted").waitFor({ state: "hidden" });
    await shoot(page, "console-player");
    await page
      .getByRole("link", { name: /^round/ })
      .first()
      .click();
    await shoot(page, "console-timeline");
    await casino.call("POST", "/api/admin/pause", { game: "monopoly" });
    for (const name of ["Reports", "Staff", "Log", "Brand", "Controls"]) {
      await tab(page, name);
      await shoot(page, `console-${name.toLowerCase()}`);
    }
    await press(page, "Edit USD");
    await shoot(page, "console-currency");
    await press(page, "Close");
    await casino.call("POST", "/api/admin/resume");
    await page.getByTitle("Your account").click();
    await shoot(page, "console-account");
    await press(page, "Add authenticator");
    await shoot(page, "console-authenticator");
  },

  async office(page) {
    const casino = await Casino.open({
      REPORTS__TIME_ZONE: "Europe/Malta",
      PROXY__COUNTRY_HEADER: "X-Country",
      COLOR__PERIOD_SECONDS: 9,
      COLOR__BETTING_SECONDS: 6,
    });
    const ids = Array.from({ length: 18 }, (_, index) => `player-${4100 + index * 37}`);
    const currencyOf = (index) => ["EUR", "USD", "EUR", "USD", "EUR", "DEMO"][index % 6];
    const bet = (token, index) =>
      casino.call("POST", "/api/game/bet?table=fair", { color: ["green", "purple", "red"][index % 3], amount: 20 + index }, token);
    /** Leaves a few rounds open. */
    async function play(rounds) {
      for (const [index, playerId] of ids.entries()) {
        const seat = await minesSeat(casino, playerId, currencyOf(index));
        await seat.finish();
        for (let round = 0; round < rounds + index; round++) await seat.round(`${5 + index * 2}`, 3 + (round % 9));
        if (index % 4 === 1 || index === 4) await seat.begin("25");
        seat.close();
        // Betting may be closed just then.
        await bet(seat.token, index).catch(() => {});
      }
      while ((await casino.call("GET", "/api/admin/dashboard")).exposure.some(({ game }) => game === "color")) await page.waitForTimeout(500);
    }
    try {
      await setUp(page, casino.setupUrl, "ada");
      await shoot(page, "office-empty");
      await casino.call("PUT", "/api/admin/color/tables/fair", { periodDuration: 9, bettingDuration: 7 });
      for (const [index, playerId] of ids.entries()) await addPlayer(casino, playerId, "5000", { currency: currencyOf(index) });
      await play(14);
      await page.goto("about:blank");
      await ageByAWeek(casino);
      await play(9);
      await casino.call("POST", "/api/admin/pause", { game: "monopoly" });
      await page.goto(casino.url("/console"));
      await page.getByText("Revenue in EUR").waitFor();
      await shoot(page, "office-overview");
      await casino.call("POST", "/api/admin/resume");

      await page.goto(casino.url("/console#/grant"));
      await submit(page, { "Player ids": [...ids, "player-41OO", ids[0], "ann@example.com"].join("\n") }, "Check the list");
      await page.getByLabel("Currency").selectOption("EUR");
      const terms = { Number: "10", Stake: "0.5", "Win cap": "25", Campaign: "New year", Reason: "Newsletter" };
      for (const [label, value] of Object.entries(terms)) await page.getByLabel(label).fill(value);
      await shoot(page, "office-grant");
      await press(page, /^Grant/);
      await page.getByText("Granted to").waitFor();
      await shoot(page, "office-granted");
      await press(page, "Done");
      await casino.call("PUT", `/api/admin/players/${ids[16]}/blocked`, { blocked: true, reason: "Chargeback" });
      for (const name of ["Players", "Free bets", "Reports", "Keys", "Controls"]) {
        await tab(page, name);
        await shoot(page, `office-${name.toLowerCase().replace(" ", "-")}`);
      }
      await press(page, "Edit countries");
      await page.getByLabel("Country codes").fill("US FR NL");
      await shoot(page, "office-countries-edit");
      await press(page, /^Keep out/);
      await page.getByRole("list", { name: "Countries kept out" }).waitFor();
      await shoot(page, "office-countries");
      await addPlayer(casino, ids[0], "1", { currency: "EUR", country: "DE" });
      await page.goto(casino.url(`/console#/player/${ids[0]}`));
      await page.getByText("Germany").waitFor();
      await shoot(page, "office-player");
      for (const name of ["Grant free bets", "Erase"]) {
        await press(page, name);
        await shoot(page, `office-player-${name.split(" ")[0].toLowerCase()}`);
        await press(page, "Close");
      }
      await page.setExtraHTTPHeaders({ "X-Country": "US" });
      await page.goto((await casino.launch({ game: "mines", returnUrl: "https://casino.example/" })).url);
      await page.getByText("Not available in your country").waitFor();
      await shoot(page, "office-denied");
    } finally {
      await casino.close();
    }
  },

  async restore(page) {
    const users = ["luisa-4412", "9b1f6c1e-52a7-4c0e-8d55-0d7a3c1b2e90"];
    const fault = ({ action }) => action === "rollback" && { code: "TEMPORARY_ERROR" };
    const { casino, link } = await withWallet(Casino.open, { users, fault });
    try {
      for (const user of users) {
        await page.goto(link("mines", user));
        await press(page, "Play");
        await page.getByText("Pick a cell").waitFor();
      }
      await casino.restore();
      await setUp(page, casino.setupUrl, "ada");
      for (const name of ["Controls", "Payments"]) {
        await tab(page, name);
        await shoot(page, `restore-${name.toLowerCase()}`);
      }
      await page.getByRole("button", { name: "Release", exact: true }).last().click();
      await shoot(page, "restore-release");
      await submit(page, {}, "Release");
      await casino.call("POST", "/api/admin/resume");
      await page.locator("summary", { hasText: "TEMPORARY_ERROR" }).click();
      await shoot(page, "restore-failing");
    } finally {
      await casino.close();
    }
  },
};

async function shoot(page, name) {
  for (const size of [...(/^(mines|monopoly|color)(-won|-waiting)?$/.test(name) ? [LANDSCAPE] : []), PHONE, DESKTOP]) {
    await page.setViewportSize(size);
    await page.waitForTimeout(200);
    await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({
      path: `${folder}/${name}-${size.width}.png`,
      fullPage: size !== LANDSCAPE && (await page.getByRole("dialog").count()) === 0,
    });
  }
}

const newPage = async () => (await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce" })).newPage();

const casino = await Casino.open({ COLOR__PERIOD_SECONDS: 9, COLOR__BETTING_SECONDS: 6 });
const browser = await chromium.launch(systemChromium());
try {
  for (const name of wanted.length > 0 ? wanted : Object.keys(SCENES)) await SCENES[name](await newPage());
} finally {
  await browser.close();
  await casino.close();
}
