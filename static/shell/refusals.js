// The server's refusals, as a game shows them.

import { fill, h } from "../shared/dom.js";
import { wordsFor } from "../shared/refusal-words.js";
import { notice } from "../shared/widgets.js";
import { depositControl } from "./casino-links.js";

/** Why a stake was refused. It stays beside the button until the player tries something else, or the cause may be gone. */
export class RefusalNote {
  element = h("div", { class: "refusal live-region", role: "alert" });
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
    const deposit = isTooLow && depositControl(this.#shell.session);
    const words = wordsFor(error);
    fill(this.element, notice("bad", deposit ? h("div", { class: "row spread" }, words, deposit) : words));
    this.element.scrollIntoView({ block: "nearest" });
    this.#shell.restrictions.refresh();
  }

  clear() {
    fill(this.element);
  }
}
