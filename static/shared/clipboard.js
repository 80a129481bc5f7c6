import { h } from "./dom.js";
import { toast } from "./toast.js";
import { iconButton } from "./widgets.js";

/**
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(label, text) {
  const element = iconButton("copy", label, {
    onclick: async () => {
      if (await copy(text(), element)) toast("Copied", "good");
      else toast("The browser would not copy. Select the text and copy it yourself.", "warn");
    },
  });
  return element;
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
  // Plain http and most frames have no Clipboard API. Beside the button, since an open dialog makes the rest inert.
  const scratch = h("textarea", { class: "visually-hidden", readonly: true }, text);
  source.after(scratch);
  scratch.select();
  const copied = document.execCommand("copy");
  scratch.remove();
  source.focus();
  return copied;
}
