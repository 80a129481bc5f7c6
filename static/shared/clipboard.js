import { h } from "./dom.js";
import { t } from "./text.js";
import { toast } from "./toast.js";
import { field, iconButton } from "./widgets.js";

/**
 * A field with a button that copies its value.
 * @param {string} label
 * @param {HTMLInputElement | HTMLTextAreaElement} control
 * @param {string} action the button's name
 * @param {string} [hint]
 */
export function copyField(label, control, action, hint) {
  const element = iconButton("copy", action, {
    onclick: async () => {
      if (await copy(control.value, element)) toast(t("common.copied"), "good");
      else toast(t("common.notCopied"), "warn");
    },
  });
  return field(label, control, { hint, wrapper: h("div", { class: "row" }, control, element) });
}

/**
 * @param {string} text
 * @param {HTMLElement} source
 */
async function copy(text, source) {
  const policy = /** @type {any} */ (document).featurePolicy;
  if (navigator.clipboard && policy?.allowsFeature("clipboard-write") !== false) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // Refused; the older way below may still be allowed.
    }
  }
  // Plain http and most frames have no Clipboard API. Beside the button, since an open dialog keeps the focus.
  const scratch = h("textarea", { class: "visually-hidden", readonly: true }, text);
  source.after(scratch);
  scratch.select();
  const copied = document.execCommand("copy");
  scratch.remove();
  source.focus();
  return copied;
}
