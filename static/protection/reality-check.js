// The reminder that covers the game until the player answers it.

import { openDialog } from "../shared/dialog.js";
import { fill, h, needsDrawing } from "../shared/dom.js";
import { pageAddress } from "../shared/language.js";
import { formatMoney } from "../shared/money.js";
import { t, tNodes } from "../shared/text.js";
import { formatCountdown, formatDuration } from "../shared/time.js";
import { toast } from "../shared/toast.js";
import { button, hint, notice, stats } from "../shared/widgets.js";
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
      amount === 0n ? t("check.net") : amount < 0n ? t("check.lost") : t("check.ahead"),
      formatMoney(amount < 0n ? -amount : amount, currency),
    ]) ?? [[t("check.net"), "…"]];
    fill(this.#figures, stats([[t("check.played"), inWords(playedMs)], ...outcomes]));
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
    if (!needsDrawing(this.#table, turn ? `${turn.mine} ${turn.staked}` : "")) return;
    this.#table.hidden = !turn;
    const stopping = turn?.staked ? t("check.losesStake") : t("check.losesSeat");
    // The limits may be open on top of the check.
    if (turn?.mine && this.#dialog) toast(t("check.yourTurn"), "warn");
    fill(
      this.#table,
      turn?.mine
        ? notice("bad", tNodes("check.moveIn", { time: this.#countdown }), " ", stopping)
        : notice("warn", t("check.playsOn"), " ", stopping),
    );
  }

  #open() {
    const resume = () => {
      this.#onAnswer();
      this.hide();
    };
    const answers = h(
      "div",
      { class: "dialog-actions unanswerable" },
      this.#stopControl(),
      button({ onclick: resume }, t("check.keepPlaying")),
      button({ onclick: () => showLimits(this.#shell) }, t("check.setLimits")),
    );
    /** @param {Event} event */
    const ignore = (event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    answers.addEventListener("click", ignore, { capture: true });
    setTimeout(() => {
      answers.classList.remove("unanswerable");
      answers.removeEventListener("click", ignore, { capture: true });
    }, UNANSWERABLE_MS);
    const content = [this.#figures, hint(t("check.scope")), this.#table, answers];
    return openDialog({ title: t("check.title"), dismissible: false, content });
  }

  #stopControl() {
    const label = t("check.stop");
    if (!this.#shell.isLaunched) return h("a", { class: "button", href: pageAddress("/"), onclick: this.#onAnswer }, label);
    const control = this.#shell.exitButton(label) ?? button({}, label);
    control.addEventListener("click", () => {
      this.#onAnswer();
      if (!control.hasAttribute("href")) this.#shell.stopPlaying();
    });
    return control;
  }
}

/** @param {number} milliseconds */
function inWords(milliseconds) {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return formatDuration(minutes, "minute");
  return `${formatDuration(Math.floor(minutes / 60), "hour", "short")} ${formatDuration(minutes % 60, "minute", "short")}`;
}
