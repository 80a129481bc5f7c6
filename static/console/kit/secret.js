// A link or a key that the server gives once.

import { copyField } from "../../shared/clipboard.js";
import { openDialog } from "../../shared/dialog.js";
import { h } from "../../shared/dom.js";

const HINTS = {
  link: "Send it privately. It works once, for 24 hours, and is not shown again.",
  key: "Copy it now. It is not stored, and cannot be shown again.",
};

/** @param {{title: string, label: string, kind: keyof typeof HINTS, value: string}} secret */
export function showSecret({ title, label, kind, value }) {
  const input = h("input", { class: "input code", readonly: true, value });
  openDialog({ title, content: copyField(label, input, `Copy the ${kind}`, HINTS[kind]).element });
}
