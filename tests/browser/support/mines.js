// Playing Mines. Tests cannot choose the board, so they play until the outcome that they need comes up.

import { expect, press } from "./fixtures.js";

export const cell = (page, number) => page.getByRole("button", { name: `Cell ${number}`, exact: true });

/** Resolves to whether it was a star. */
export async function open(page, number) {
  await cell(page, number).click();
  await expect(cell(page, number)).not.toHaveAttribute("data-face", "hidden");
  return (await cell(page, number).getAttribute("data-face")) === "star";
}

/** Plays until cell 13 is a star or a bomb, as asked. Resolves to the number of rounds before that one. */
export async function playUntil(page, outcome, button = "Play") {
  for (let earlier = 0; ; earlier++) {
    await press(page, button);
    if ((await open(page, 13)) === (outcome === "star")) return earlier;
  }
}

/** Free bets of 4 USD, under the player's own id. */
export function grantFreeBets(casino, playerId, count) {
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const grant = { bonusId: playerId, playerId, currency: "USD", count, betAmount: "4", expiresAt };
  return casino.call("POST", "/api/operator/bonuses", grant);
}
