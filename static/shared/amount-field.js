// A field for typing money, which asks rather than guesses.

import { choose } from "./dialog.js";
import { h } from "./dom.js";
import { formatMoney, formatShort, formatTyped, readTypedAmount, toMinor, tooFine } from "./money.js";
import { t } from "./text.js";
import { button, field } from "./widgets.js";

/** @import { Currency, Decimal } from "./money.js" */
/** @typedef {{currency: Currency, min: bigint, max: bigint, presets?: bigint[]}} AmountLimits */

export class AmountField {
  /** @type {AmountLimits} */
  #limits = { currency: { code: "", decimals: 0 }, min: 0n, max: 0n };
  #input = h("input", { class: "input", dir: "ltr", inputmode: "decimal", autocomplete: "off", maxlength: 32 });
  #unit = h("span", { class: "amount-unit" });
  #presets = h("div", { class: "choices", hidden: true });
  #field;
  #onChange;

  /**
   * @param {string} label
   * @param {{onChange?: () => void, shortcuts?: boolean}} [options] `shortcuts` adds MIN and MAX
   */
  constructor(label, { onChange = () => {}, shortcuts = true } = {}) {
    this.#onChange = onChange;
    const wrapper = h(
      "div",
      { class: "row amount" },
      shortcuts && button({ class: "compact", onclick: () => this.set(this.#limits.min) }, t("amount.min")),
      this.#input,
      this.#unit,
      shortcuts && button({ class: "compact", onclick: () => this.set(this.#limits.max) }, t("amount.max")),
    );
    this.#field = field(label, this.#input, { wrapper });
    wrapper.after(this.#presets);
    this.#input.addEventListener("input", onChange);
    this.element = h("fieldset", {}, this.#field.element);
  }

  /** @param {AmountLimits} limits */
  configure(limits) {
    const { currency, min, max, presets = [] } = (this.#limits = limits);
    this.#unit.textContent = currency.code;
    const offered = presets.filter((amount) => amount >= min && amount <= max);
    this.#presets.hidden = offered.length === 0;
    this.#presets.replaceChildren(
      ...offered.map((amount) =>
        button({ class: "compact", onclick: () => this.set(amount) }, formatShort(amount, currency.decimals)),
      ),
    );
  }

  /**
   * As `configure`, from bet limits as the server sends them.
   * @param {Currency} currency
   * @param {{minBetAmount: Decimal, maxBetAmount: Decimal, betPresets: Decimal[]}} terms
   */
  configureBet(currency, { minBetAmount, maxBetAmount, betPresets }) {
    const [min, max, ...presets] = [minBetAmount, maxBetAmount, ...betPresets].map((sum) => toMinor(sum, currency.decimals));
    this.configure({ currency, min, max, presets });
  }

  /** @param {bigint} amount */
  set(amount) {
    this.show(amount);
    this.#onChange();
  }

  /**
   * As `set`, without reporting a change.
   * @param {bigint} amount
   */
  show(amount) {
    this.#input.value = formatTyped(amount, this.#limits.currency.decimals);
    this.#field.setError("");
  }

  /** @param {string} message */
  setError(message) {
    this.#field.setError(message);
  }

  get isEmpty() {
    return this.#input.value === "";
  }

  /** The amount if it is beyond doubt and within the limits, else null. For previews. */
  peek() {
    const reading = readTypedAmount(this.#input.value, this.#limits.currency);
    return "amount" in reading && this.#limitError(reading.amount) === "" ? reading.amount : null;
  }

  /** The amount, after asking if need be. Null when there is none, with the reason shown at the field. */
  async read() {
    const reading = readTypedAmount(this.#input.value, this.#limits.currency);
    if ("error" in reading) return this.#refuse(reading.error);
    const doubt = "candidates" in reading && this.#withoutChoice(reading.candidates);
    if (doubt) return this.#refuse(doubt);
    const amount = "amount" in reading ? reading.amount : await this.#ask(reading.candidates);
    if (amount === undefined) return null;
    this.set(amount);
    const error = this.#limitError(amount);
    return error ? this.#refuse(error) : amount;
  }

  /**
   * What to say in place of a question that has no real choice. Empty if it has one.
   * @param {bigint[]} candidates
   */
  #withoutChoice(candidates) {
    const { currency, min, max } = this.#limits;
    const isAllowed = candidates.some((amount) => this.#limitError(amount) === "");
    if (candidates.length > 1)
      return isAllowed ? "" : t("amount.range", { min: formatMoney(min, currency), max: formatMoney(max, currency) });
    if (!isAllowed) return tooFine(currency);
    const digits = String(candidates[0] / 10n ** BigInt(currency.decimals));
    return `${tooFine(currency)} ${t("amount.typeInstead", { amount: formatMoney(candidates[0], currency), digits })}`;
  }

  /** @param {bigint[]} candidates */
  #ask(candidates) {
    return choose({
      title: t("amount.which"),
      text: t("amount.ambiguous", { typed: this.#input.value.trim() }),
      options: candidates.map((value) => ({ label: formatMoney(value, this.#limits.currency), value })),
    });
  }

  /** @param {bigint} amount */
  #limitError(amount) {
    const { currency, min, max } = this.#limits;
    if (amount < min) return t("amount.belowMinimum", { amount: formatMoney(min, currency) });
    return amount > max ? t("amount.aboveMaximum", { amount: formatMoney(max, currency) }) : "";
  }

  /** @param {string} message */
  #refuse(message) {
    this.#field.setError(message);
    this.#input.focus();
    return null;
  }
}
