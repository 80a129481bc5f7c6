// The reminder that covers the game until the player answers it.

import { openDialog } from "../shared/dialog.js";
import { fill, h } from "../shared/dom.js";
import { formatMoney } from "../shared/money.js";
import { formatCountdown } from "../shared/time.js";
import { toast } from "../shared/toast.js";
import { button, notice, stats } from "../shared/widgets.js";
import { showLimits } from "./limits.js";

/** @typedef {{mine: boolean, staked: boolean, millisecondsLeft: number | null}} Turn of a game that goes on behind the check */

/** A press that was meant for the game must not count as an answer. */
const UNANSWERABLE_MS = 800;

export class RealityCheck {
  #shell;
  #onAnswer;
  /** @type {import("../shared/dialog.js").Dialog | null} */
  #dialog = null;
  #figures = h("div", { class: "reality-figures", tabindex: -1, autofocus: true });
  #table = h("div", { role: "alert" });
  #countdown = h("strong", { role: "timer" });

  /**
   * @param {import("./limits.js").Shell} shell
   * @param {() => void} onAnswer
   */
  constructor(shell, onAnswer) {
    this.#shell = shell;
    this.#onAnswer = onAnswer;
  }

  /**
   * Opens the check, or brings it up to date.
   * @param {number} playedMs
   * @param {import("./sitting.js").Result[] | null} results
   */
  show(playedMs, results) {
    /** @type {[string, string][]} */
    const outcomes = results?.map(({ amount, currency }) => [
      amount === 0n ? "Net result" : amount < 0n ? "You have lost" : "You are ahead by",
      formatMoney(amount < 0n ? -amount : amount, currency),
    ]) ?? [["Net result", "…"]];
    fill(this.#figures, stats([["You have played for", inWords(playedMs)], ...outcomes]));
    this.#showTurn(this.#shell.runningTurn());
    this.#dialog ??= this.#open();
  }

  hide() {
    this.#dialog?.close();
    this.#dialog = null;
  }

  /** @param {Turn | null} turn */
  #showTurn(turn) {
    fill(this.#countdown, formatCountdown(turn?.millisecondsLeft ?? 0));
    // Drawn only when it changes, since a screen reader speaks it each time.
    const state = turn ? `${turn.mine} ${turn.staked}` : "";
    if (this.#table.dataset.state === state) return;
    this.#table.dataset.state = state;
    this.#table.hidden = !turn;
    const stopping = ` If you stop now, you give up your seat${turn?.staked ? ", and your stake stays in the pot" : ""}.`;
    // The limits may be open on top of the check.
    if (turn?.mine && this.#dialog) toast("It is your turn at the table.", "warn");
    fill(
      this.#table,
      turn?.mine
        ? notice("bad", "It is your turn. The move is made for you in ", this.#countdown, ".", stopping)
        : notice("warn", "Your table plays on while this is open.", stopping),
    );
  }

  #open() {
    const { returnUrl } = this.#shell;
    const resume = () => {
      this.#onAnswer();
      this.hide();
    };
    const leave = { class: "button", href: returnUrl ?? "/", target: returnUrl && "_top", onclick: this.#onAnswer };
    const answers = h(
      "div",
      { class: "dialog-actions", inert: true },
      h("a", leave, "Stop playing"),
      button({ onclick: resume }, "Keep playing"),
      button({ onclick: () => showLimits(this.#shell) }, "Set limits or take a break"),
    );
    setTimeout(() => (answers.inert = false), UNANSWERABLE_MS);
    const note = h("p", { class: "muted small" }, "Across all games and devices. Bets that are still in play count as lost.");
    return openDialog({ title: "Reality check", dismissible: false, content: [this.#figures, note, this.#table, answers] });
  }
}

/** @param {number} milliseconds */
function inWords(milliseconds) {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes === 1 ? "1 minute" : `${minutes} minutes`;
}
