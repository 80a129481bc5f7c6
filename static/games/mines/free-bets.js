// The grant of free bets on offer, and its banner.

import { byId, fill, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { formatMoney, toMinor } from "../../shared/money.js";
import { t } from "../../shared/text.js";
import { formatDateTime } from "../../shared/time.js";
import { toast } from "../../shared/toast.js";
import { switchInput } from "../../shared/widgets.js";

/** @import { Bonus } from "./types.js" */

export class FreeBets {
  /** @type {Bonus | null} */
  #grant = null;
  /** @type {Map<string, Bonus>} each as last pushed, since a round outlives its grant */
  #known = new Map();
  #currency;
  #text = h("span", { class: "grow" });
  #switch = switchInput({ checked: true, "aria-label": t("mines.free.use") });

  /**
   * @param {import("../../shared/money.js").Currency} currency
   * @param {() => void} onToggle
   */
  constructor(currency, onToggle) {
    this.#currency = currency;
    this.#switch.addEventListener("change", onToggle);
    fill(byId("bonus"), h("div", { class: "notice warn bonus" }, icon("gift"), this.#text, this.#switch));
  }

  /** The grant that the next round will draw on. */
  get next() {
    return this.#grant && this.#grant.bonusAvailable > 0 && this.#switch.checked ? this.#grant : null;
  }

  /**
   * The most that a round of this grant can pay, if it is one and has a cap.
   * @param {string | null | undefined} bonusId
   */
  leftToWin(bonusId) {
    const { maxWinAmount, winSum = "0" } = this.#known.get(bonusId ?? "") ?? {};
    const { decimals } = this.#currency;
    return maxWinAmount ? toMinor(maxWinAmount, decimals) - toMinor(winSum, decimals) : null;
  }

  /**
   * @param {Bonus} bonus
   * @param {boolean} isInPlay a round of it is open, at whose end the server sends the grant again
   */
  update(bonus, isInPlay) {
    this.#known.set(bonus.bonusId, bonus);
    if (bonus.status === "ACTIVE") {
      this.#grant = bonus;
      return;
    }
    if (bonus.bonusId === this.#grant?.bonusId) this.#grant = null;
    const ending = bonus.status === "COMPLETED" ? "usedUp" : bonus.status === "EXPIRED" ? "expired" : "cancelled";
    const amount = formatMoney(bonus.winSum, this.#currency);
    toast(`${t(`mines.free.ended.${ending}`)} ${isInPlay ? t("mines.free.stillCounts") : t("mines.free.won", { amount })}`);
  }

  /** A live grant is pushed again on connect; one that ended meanwhile is not. */
  forget() {
    this.#grant = null;
  }

  /** @param {boolean} locked */
  render(locked) {
    byId("bonus").hidden = !this.#grant;
    this.#switch.disabled = locked;
    if (!this.#grant) return;
    const { bonusAvailable, betAmount, winSum, maxWinAmount, expiresAt } = this.#grant;
    fill(
      this.#text,
      h("strong", {}, t("mines.free.left", { count: bonusAvailable, amount: formatMoney(betAmount, this.#currency) })),
      h("span", { class: "muted small" }, t("mines.free.wonSoFar", { amount: formatMoney(winSum, this.#currency) })),
      maxWinAmount &&
        h("span", { class: "muted small" }, t("mines.free.upTo", { amount: formatMoney(maxWinAmount, this.#currency) })),
      h("span", { class: "muted small" }, t("mines.free.until", { time: formatDateTime(expiresAt) })),
    );
  }
}
