// Tells the casino's site when this player's game starts and ends.

import { toMinor } from "../../shared/money.js";

/** @import { Shell } from "../../shell/shell.js" */
/** @import { Message, Table } from "./table.js" */

/** One seat's game. A free one is a round of nothing. */
export class Round {
  #shell;
  #table;
  #hasEnded = false;

  /**
   * @param {Shell} shell
   * @param {Table} table
   */
  constructor(shell, table) {
    this.#shell = shell;
    this.#table = table;
  }

  /** @param {Message} message already applied to the table */
  follow({ type, winnerId, payouts = [] }) {
    const { gameId, stake, myId } = this.#table;
    if (type === "GAME_STARTED" && this.#isInPageCurrency)
      this.#shell.roundStarted({ roundId: gameId, amount: this.#minor(stake) });
    if (type !== "GAME_ENDED") return;
    // A game that is called off gives the stake back.
    this.#end(winnerId ? payouts.find((/** @type {Message} */ payout) => payout.playerId === myId)?.amount : stake);
  }

  /** A player who is out need not stay for the end: their place has fixed their prize. */
  leave() {
    if (this.#table.myExit) this.#end(this.#table.myPrize);
  }

  /** The site is told amounts in the page's currency, and a resumed seat may be staked in another. */
  get #isInPageCurrency() {
    return !this.#table.currency || this.#table.currency.code === this.#shell.currency.code;
  }

  /** @param {string} amount */
  #minor(amount) {
    return this.#table.currency ? toMinor(amount, this.#shell.currency.decimals) : 0n;
  }

  /** @param {string} [payout] */
  #end(payout = "0") {
    if (this.#hasEnded || !this.#table.started || !this.#isInPageCurrency) return;
    this.#hasEnded = true;
    this.#shell.roundEnded({ roundId: this.#table.gameId, payout: this.#minor(payout) });
  }
}
