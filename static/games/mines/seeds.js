// The seeds of the next round, and the dialog that shows and sets them.

import { copyField } from "../../shared/clipboard.js";
import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { randomHex } from "../../shared/random.js";
import { t } from "../../shared/text.js";
import { toast } from "../../shared/toast.js";
import { codeInput, notice, switchInput } from "../../shared/widgets.js";

const VALID_SEED = /^[ -~]{1,64}$/;

export class Seeds {
  /** What the server has sealed for the next round. */
  sealed = { hash: "", nonce: 0 };
  #random = randomHex(8);
  #store;

  /** @param {import("../../shared/storage.js").Store} store the player's own */
  constructor(store) {
    this.#store = store;
  }

  /** @returns {string | null} */
  get #own() {
    return this.#store.get("mines.seed");
  }

  get userSeed() {
    return this.#own ?? this.#random;
  }

  /**
   * The random seed is drawn after the server has committed to its own, so the server cannot pick the board.
   * @param {{hashedServerSeed: string, nonce: number}} seeds
   */
  commit({ hashedServerSeed: hash, nonce }) {
    if (hash !== this.sealed.hash) this.#random = randomHex(8);
    this.sealed = { hash, nonce };
  }

  async showDialog() {
    const input = codeInput({ value: this.userSeed });
    const client = copyField(t("mines.seeds.client"), input, t("mines.seeds.copyClient"));
    const random = switchInput({ checked: this.#own === null });
    input.addEventListener("input", () => {
      random.checked = false;
      if (!VALID_SEED.test(input.value)) client.setError(t("mines.seeds.rule"));
    });
    random.addEventListener("change", () => {
      input.value = this.#random;
      client.setError("");
    });
    const hash = h("textarea", { class: "input code hash", dir: "ltr", readonly: true, rows: 3 }, this.sealed.hash);
    const server = copyField(t("mines.seeds.server"), hash, t("mines.seeds.copyServer"));
    const dialog = openDialog({
      title: t("mines.seeds.title"),
      content: [
        h("p", { class: "muted" }, t("mines.seeds.intro")),
        client.element,
        h("label", { class: "row spread" }, t("mines.seeds.random"), random),
        server.element,
        notice("info", t("mines.seeds.checks")),
      ],
    });
    // Not on each key, or the valid start of an invalid seed would be kept.
    await dialog.closed;
    const seed = random.checked ? null : input.value;
    if (seed === null || VALID_SEED.test(seed)) this.#store.set("mines.seed", seed);
    else toast(`${t("mines.seeds.notSaved")} ${t("mines.seeds.rule")}`, "warn");
  }
}
