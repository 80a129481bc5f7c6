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
