// The server's refusals, which are worded for programs, in words for a player.

import { fill, h } from "../shared/dom.js";
import { withLocalTimes } from "../shared/time.js";
import { messageOf } from "../shared/toast.js";
import { notice } from "../shared/widgets.js";

/** @param {string} code */
export const currencyIsOff = (code) => `Bets in ${code} are not being taken at the moment.`;

/** @type {[RegExp, string][]} the first that matches is used */
const WORDS = [
  [/^Invalid currency: (\w+) is not enabled$/, currencyIsOff("$1")],
  [/^Betting is closed: the game is paused.*/, "The game is paused, so no bets are being taken."],
  [/^This account is blocked$/, "Your account is blocked from betting. The casino's support can tell you more."],
  [/^(?:Self-e|E)xclusion: this account cannot bet (.*)$/, "You are excluded from betting $1."],
  [/^Minimum time between rounds: .*/, "That was too soon after your last round. Wait a moment and try again."],
  [/^(Bonus not found|This bonus .*)$/, "Those free bets are no longer available."],
  [/^(?:Invalid \w+|Cannot \w+|Unauthorized): (.*)$/, "$1."],
];

/** @param {typeof WORDS} words a game's own, which go before the rest */
export const addRefusalWords = (words) => WORDS.unshift(...words);

/** @param {unknown} error an error, or its message */
export function inPlayersWords(error) {
  const message = messageOf(error);
  const entry = WORDS.find(([pattern]) => pattern.test(message));
  const text = withLocalTimes(entry ? message.replace(...entry) : message);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Why a stake was refused. It stays beside the button until the player tries something else, or the cause may be gone. */
export class RefusalNote {
  element = h("div", { class: "refusal", role: "alert" });
  #shell;
  #balance = 0n;

  /** @param {import("./shell.js").Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    shell.onChange(() => {
      if (shell.balance > this.#balance || shell.restrictions.forbid()) this.clear();
      this.#balance = shell.balance;
    });
  }

  /** @param {unknown} error */
  show(error) {
    this.#balance = this.#shell.balance;
    fill(this.element, notice("bad", inPlayersWords(error)));
    this.element.scrollIntoView({ block: "nearest" });
    this.#shell.restrictions.refresh();
  }

  clear() {
    fill(this.element);
  }
}
