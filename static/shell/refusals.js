// The server's refusals, as a game shows them.

import { fill, h } from "../shared/dom.js";
import { wordsFor } from "../shared/refusal-words.js";
import { t } from "../shared/text.js";
import { notice } from "../shared/widgets.js";

/** @param {string} currency */
export const currencyIsOff = (currency) => t("refusal.currency_disabled", { currency });

export const inPlayersWords = wordsFor;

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
    const isTooLow = /** @type {{code?: unknown} | null} */ (error)?.code === "insufficient_balance";
    const deposit = isTooLow && this.#shell.depositButton();
    const words = inPlayersWords(error);
    fill(this.element, notice("bad", deposit ? h("div", { class: "row spread" }, words, deposit) : words));
    this.element.scrollIntoView({ block: "nearest" });
    this.#shell.restrictions.refresh();
  }

  clear() {
    fill(this.element);
  }
}
