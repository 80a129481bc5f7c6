// Asks for the balance again. The operator's wallet does not say when a deposit has changed it.

import { api, isTransient } from "../shared/api.js";
import { coalesce } from "../shared/coalesce.js";
import { whenShown } from "../shared/dom.js";
import { obeyParent } from "./parent-frame.js";

const GAP_MS = 2000;
const MOST_RETRIES = 3;

export class BalanceRefresh {
  #shell;
  #onAnswer;
  #retries = 0;

  /**
   * @param {import("./shell.js").Shell} shell
   * @param {() => void} onAnswer
   */
  constructor(shell, onAnswer) {
    this.#shell = shell;
    this.#onAnswer = onAnswer;
    obeyParent("refresh-balance", () => this.#ask());
    whenShown(() => this.cameIntoView());
  }

  cameIntoView() {
    if (this.#shell.isOnOperatorWallet) this.#ask();
  }

  #ask = coalesce(async () => {
    const { session, hasEnded, balance: before } = this.#shell;
    if (!session || hasEnded) return;
    try {
      const user = await api("/api/user/balance/refresh", { method: "POST", token: session.token });
      this.#retries = 0;
      // What a socket has brought meanwhile may be newer than this answer.
      if (this.#shell.balance === before) this.#shell.setBalance(user);
      this.#onAnswer();
    } catch (error) {
      if (isTransient(error) && this.#retries++ < MOST_RETRIES) this.#ask();
      else this.#retries = 0;
    }
  }, GAP_MS);
}
