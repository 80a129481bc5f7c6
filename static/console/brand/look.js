// The form for the name, pictures and colours, beside a preview of what is typed.

import { fill, h } from "../../shared/dom.js";
import { applyPalette, paletteOf } from "../../shared/palette.js";
import { messageOf, toast } from "../../shared/toast.js";
import { button, field, hint, notice } from "../../shared/widgets.js";
import { readFile } from "../kit/forms.js";
import { card } from "../kit/parts.js";
import { admin } from "../kit/session.js";
import { reloadPanel } from "../kit/view-state.js";

/**
 * What is null is our own. The pictures are `data:` URLs.
 * @typedef {Record<"name" | "accentColor" | "backgroundColor" | "logo" | "icon", string | null>} Look
 */

const MAX_PICTURE_KIB = 128;
const PICTURE_TYPES = ".png,.jpg,.jpeg,.webp,.gif,.ico,.svg";
const OUR_NAME = "Croupier";
const OUR_PICTURE = "/favicon.svg";

/** @param {File} file */
async function dataUrlOf(file) {
  if (file.size > MAX_PICTURE_KIB * 1024) throw new Error(`A picture may have at most ${MAX_PICTURE_KIB} KiB.`);
  return readFile(file, "readAsDataURL");
}

/** @param {Look} draft */
function preview(draft) {
  const name = draft.name ?? OUR_NAME;
  const picture = (/** @type {string | null} */ src, /** @type {string} */ alt) => h("img", { src: src ?? OUR_PICTURE, alt });
  const page = h(
    "div",
    { class: "brand-preview stack" },
    h("div", { class: "row small muted" }, picture(draft.icon ?? draft.logo, "Icon"), name),
    h("div", { class: "row logo" }, picture(draft.logo ?? draft.icon, "Logo"), h("strong", { class: "truncate" }, name)),
    h(
      "div",
      { class: "panel stack tight" },
      h("span", { class: "muted" }, "Last round"),
      h("strong", { class: "gain" }, "+10.70 USD"),
      h("span", { class: "button primary" }, "Play"),
    ),
  );
  applyPalette(page, draft);
  const palette = paletteOf(draft);
  return [
    page,
    draft.accentColor && palette["--gold"] !== draft.accentColor && hint(`The accent is lightened to ${palette["--gold"]}, to stay readable.`),
    draft.backgroundColor && palette["--page"] !== draft.backgroundColor && hint(`The pages are dark, so the background becomes ${palette["--page"]}.`),
  ];
}

/** @param {Look} saved */
export function look(saved) {
  const draft = { ...saved };
  const shown = h("div", { class: "stack tight" }, preview(draft));
  const problem = h("div", { role: "alert" });
  const theme = getComputedStyle(document.documentElement);

  /**
   * @param {keyof Look} name
   * @param {string} label
   * @param {import("../../shared/dom.js").Attributes} attributes
   * @param {string} [ours] what the control shows while the brand has nothing
   */
  function setting(name, label, attributes, ours = "") {
    const input = h("input", { class: "input grow", ...attributes });
    if (input.type !== "file") input.value = draft[name] ?? ours;
    const set = (/** @type {string | null} */ value) => {
      draft[name] = value;
      fill(shown, preview(draft));
    };
    const onclick = () => {
      input.value = ours;
      setError("");
      set(null);
    };
    const reset = button({ class: "compact", "aria-label": `Reset ${label.toLowerCase()}`, onclick }, "Reset");
    const { element, setError } = field(label, input, { wrapper: h("div", { class: "row" }, input, reset) });
    input.addEventListener("input", () => {
      const file = input.files?.[0];
      if (file) dataUrlOf(file).then(set, (error) => setError(messageOf(error)));
      else if (input.type !== "file") set(input.value.trim() || null);
    });
    return element;
  }

  async function onsubmit() {
    // Only what was edited, so that a colleague's change to another field stays.
    const edited = Object.entries(draft).filter(([name, value]) => value !== saved[/** @type {keyof Look} */ (name)]);
    try {
      if (edited.length === 0) throw new Error("Nothing has been edited.");
      await admin("brand", { method: "PUT", body: Object.fromEntries(edited) });
      toast("Saved. Players see it on the next page that they open.");
      reloadPanel();
    } catch (error) {
      fill(problem, notice("bad", messageOf(error)));
    }
  }

  const form = h(
    "form",
    { class: "stack tight", onsubmit },
    setting("name", "Name", { maxlength: 40, placeholder: OUR_NAME }),
    setting("logo", "Logo", { type: "file", accept: PICTURE_TYPES }),
    setting("icon", "Icon", { type: "file", accept: PICTURE_TYPES }),
    setting("accentColor", "Accent colour", { type: "color" }, theme.getPropertyValue("--gold").trim()),
    setting("backgroundColor", "Background colour", { type: "color" }, theme.getPropertyValue("--page").trim()),
    problem,
    h("div", {}, button({ type: "submit", class: "primary" }, "Save")),
  );
  return h("div", { class: "columns" }, card("Look", null, form), card("Preview", null, shown));
}
