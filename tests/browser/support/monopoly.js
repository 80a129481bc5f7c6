import { expect, press } from "./fixtures.js";

export const players = (page) => page.getByRole("region", { name: "Players" }).getByRole("listitem");

/** Both end up at a free table that has not started. */
export async function seatTwo(casino, host, guest, [hostName, guestName] = ["Ada", "Grace"]) {
  await host.goto(casino.url("/monopoly"));
  await host.getByLabel("Your name").fill(hostName);
  await press(host, "Create free table");
  await guest.goto(await inviteLink(host));
  await guest.getByLabel("Your name").fill(guestName);
  await press(guest, "Join for free");
  for (const page of [host, guest]) await expect(players(page)).toHaveCount(2);
}

export const inviteLink = (page) => page.getByRole("textbox", { name: "Invite link", exact: true }).inputValue();

export async function tableCode(page) {
  await expect(page).toHaveURL(/table=/);
  return new URL(page.url()).searchParams.get("table");
}

/**
 * Presses the page's own buttons as an eager player would, from inside the page, since a game has hundreds of moves.
 * It leaves the debt dialog alone unless `sells` is set.
 */
export function autoplay(page, { sells }) {
  return page.evaluate((sells) => {
    clearInterval(window.autoplay);
    window.autoplay = setInterval(() => {
      const debt = document.querySelector("dialog .deeds button");
      if (debt) return sells && debt.click();
      const offer = document.querySelector('#center button[aria-disabled="false"]');
      if (/^(Roll|Buy|Pass)/.test(offer?.textContent)) offer.click();
    }, 10);
  }, sells);
}

/**
 * Seats another player at the page's table, over a socket of their own. They roll and pass, at a person's pace.
 * With a `stake` in USD, they get an account to pay it from.
 */
export async function addRival(casino, page, name, stake) {
  const gameId = await tableCode(page);
  const token = stake && (await casino.tokenOf((await casino.launch({ game: "monopoly" })).playerId, "USD"));
  const tab = await page.context().newPage();
  await tab.goto(casino.url("/verify"));
  const join = { gameId, playerId: name, playerName: name, token, stakeAmount: stake };
  await tab.evaluate((join) => {
    const socket = new WebSocket(location.origin.replace("http", "ws"));
    const send = (window.send = (type, fields) => socket.send(JSON.stringify({ type, ...fields })));
    socket.onmessage = ({ data }) => {
      const { type, currentPlayer } = JSON.parse(data);
      if (type === "CONNECTION_ESTABLISHED") send("JOIN_GAME", join);
      if (type === "BUY_OR_PASS") send("PASS_PROPERTY");
      if (currentPlayer?.id === join.playerId) setTimeout(() => send("ROLL_DICE"), 300);
    };
  }, join);
  await page.bringToFront();
  await expect(players(page).filter({ hasText: name })).toBeVisible();
  return (...message) => tab.evaluate((message) => window.send(...message), message);
}

/** The stake is 10 USD. Until the prizes for it are shown, the button only fetches them. */
export async function createStakedTable(page) {
  await press(page, "Staked");
  await page.getByLabel("Stake for each player").fill("10");
  await expect(page.getByRole("table", { name: "Prizes" })).toContainText("17.79");
  await press(page, "Create and pay 10.00 USD");
}

/** A new player opens such a table. */
export async function openStakedTable(casino, page) {
  const { playerId, url } = await casino.launch({ game: "monopoly" });
  await page.goto(url);
  await createStakedTable(page);
  return playerId;
}

/** Rolls until the page is offered a property. */
export async function rollUntilOffer(page) {
  const [roll, pass] = ["Roll the die", "Pass"].map((name) => page.getByRole("button", { name, exact: true }));
  for (let rolls = 1; !(await pass.isVisible()); rolls++) {
    await roll.click();
    await expect(page.getByRole("log", { name: "Events" }).getByText(/^Ada rolled/)).toHaveCount(rolls);
    await expect(roll.or(pass)).toBeEnabled();
  }
}
