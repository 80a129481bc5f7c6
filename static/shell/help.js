import { openDialog } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { t } from "../shared/text.js";
import { hint } from "../shared/widgets.js";

/**
 * @param {string} title
 * @param {[heading: string, text: string][]} steps
 */
export function showSteps(title, steps) {
  const items = steps.map(([heading, text]) =>
    h("li", {}, h("strong", {}, heading), h("span", { class: "muted" }, text)),
  );
  const list = h("ol", { class: "steps plain stack", tabindex: 0 }, items);
  openDialog({ title, content: [list, hint(t("help.malfunction"))] });
}
