// A link or a key that the server gives once.

import { copyButton } from "../../shared/clipboard.js";
import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";
import { field } from "../../shared/widgets.js";

const HINTS = {
  link: "Send it privately. It works once, for 24 hours, and is not shown again.",
  key: "Copy it now. It is not stored, and cannot be shown again.",
};

/** @param {{title: string, label: string, kind: keyof typeof HINTS, value: string}} secret */
export function showSecret({ title, label, kind, value }) {
  const input = h("input", { class: "input code", readonly: true, value });
  const copy = copyButton(`Copy the ${kind}`, () => value);
  const wrapper = h("div", { class: "row" }, input, copy);
  openDialog({ title, content: field(label, input, { wrapper, hint: HINTS[kind] }).element });
}
