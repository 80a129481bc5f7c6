import { byId, fill, h, setAttributes } from "../../shared/dom.js";
import { latinDigits } from "../../shared/money.js";
import { t } from "../../shared/text.js";
import { button, field, iconButton } from "../../shared/widgets.js";
import { CELLS } from "./types.js";

const PRESETS = [3, 5, 10, 24];

export class BombPicker {
  element = /** @type {HTMLFieldSetElement} */ (byId("bombs"));
  /** The last valid choice. */
  count = PRESETS[0];
  #onChange;
  #input = h("input", { class: "input", inputmode: "numeric", maxlength: 2, autocomplete: "off" });
  #custom = field(t("mines.picker.custom", { max: CELLS - 1 }), this.#input);
  #presets = PRESETS.map((count) =>
    button({ "aria-label": t("mines.picker.preset", { count }), onclick: () => this.set(count) }, count),
  );
  #pencil = iconButton("pencil", t("mines.picker.edit"), {
    onclick: () => {
      this.#show(true);
      this.#input.focus();
      this.#input.select();
    },
  });

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    fill(
      this.element,
      h("legend", { class: "label" }, t("mines.picker.title")),
      h("div", { class: "choices" }, this.#presets, this.#pencil),
      this.#custom.element,
    );
    this.#input.addEventListener("input", () => {
      this.count = this.#typed() ?? this.count;
      onChange();
    });
    this.#input.value = String(this.count);
    this.#show(false);
  }

  /** @param {number} count */
  set(count) {
    this.count = count;
    this.#input.value = String(count);
    this.#custom.setError("");
    this.#show(!PRESETS.includes(count));
    this.#onChange();
  }

  /** The count, or null with the reason shown at the field. */
  read() {
    const count = this.#typed();
    if (count !== null) return count;
    this.#custom.setError(t("mines.picker.range", { max: CELLS - 1 }));
    this.#input.focus();
    return null;
  }

  #typed() {
    const digits = latinDigits(this.#input.value).trim();
    const count = /^\d+$/.test(digits) ? Number(digits) : 0;
    return count >= 1 && count < CELLS ? count : null;
  }

  /** @param {boolean} custom */
  #show(custom) {
    this.#custom.element.hidden = !custom;
    setAttributes(this.#pencil, { "aria-pressed": custom });
    this.#presets.forEach((preset, index) =>
      setAttributes(preset, { "aria-pressed": !custom && PRESETS[index] === this.count }),
    );
  }
}
