// What open rounds could still pay, and the largest wins.

import { h } from "../../shared/dom.js";
import { dataTable, hint } from "../../shared/widgets.js";
import { amount, count, currenciesOf, money, shortMoment, total } from "../kit/format.js";
import { gameName, gameOrTotal, withTotals } from "../kit/games.js";
import { onPhone, playerLink, timelineLink } from "../kit/parts.js";

/** @typedef {{game: string | null, currency: string, openRounds: number, staked: string, mostPayable: string}} Exposure without a game, its currency's total */
/** @typedef {{id: number, playerId: string, game: string, currency: string, amount: string, payout: string, bonusId: string | null, endedAt: string}} Win */

/**
 * @param {string} label
 * @param {Exposure[]} exposure
 * @param {"real" | "play"} kind of money
 */
export function openRounds(label, exposure, kind) {
  const rows = withTotals(exposure, (own) => ({
    game: null,
    currency: own[0].currency,
    openRounds: own.reduce((sum, row) => sum + row.openRounds, 0),
    staked: total(own.map((row) => row.staked)),
    mostPayable: total(own.map((row) => row.mostPayable)),
  }));
  const table = dataTable({
    label,
    rows,
    empty: `No round for ${kind} money is open.`,
    columns: [
      { title: "Game", cell: gameOrTotal },
      { title: "Rounds", class: "number optional", cell: (row) => count(row.openRounds) },
      { title: "Staked", class: "number", cell: (row) => amount(row.staked) },
      { title: "Could pay", class: "number", cell: (row) => amount(row.mostPayable) },
    ],
  });
  return [h("div", { class: "grouped" }, table), rows.length > 0 && hint("An upper bound: each is taken to win all that it still can.")];
}

/**
 * @param {string} label
 * @param {Win[]} wins
 * @param {"real" | "play"} kind of money
 */
export function largestWins(label, wins, kind) {
  const table = dataTable({
    label,
    rows: currenciesOf(wins).flatMap((currency) => wins.filter((win) => win.currency === currency)),
    empty: `Nobody has won ${kind} money in these days.`,
    columns: [
      {
        title: "Player",
        class: "text",
        cell: (win) => [playerLink(win.playerId), onPhone(`${gameName(win.game)}, ${shortMoment(win.endedAt)}`)],
      },
      { title: "Game", class: "optional", cell: (win) => gameName(win.game) },
      { title: "When", class: "optional nowrap muted", cell: (win) => shortMoment(win.endedAt) },
      { title: "Stake", class: "number optional", cell: (win) => (win.bonusId ? "Free bet" : amount(win.amount)) },
      { title: "Paid", class: "number", cell: (win) => timelineLink("round", win.id, money(win.payout, win.currency)) },
    ],
  });
  return [table];
}
