// A pasted or uploaded list of players, and what the server makes of it.

import { h } from "../../shared/dom.js";
import { dataTable, field, hint, notice } from "../../shared/widgets.js";
import { count, counted } from "../kit/format.js";
import { form, readFile } from "../kit/forms.js";
import { chips } from "../kit/parts.js";
import { admin } from "../kit/session.js";

/** @typedef {{playerIds: string[], unknown: {line: number, value: string}[], repeated: number, column: string | null}} Checked */

const MAX_FILE_MB = 1;

/**
 * @param {string} text what the box begins with
 * @param {(text: string, checked: Checked | null) => void} onChange an edit undoes the check
 */
export function listForm(text, onChange) {
  const element = form({
    fields: [{ name: "text", label: "Player ids", value: text, lines: 6, hint: "One on each line, or a CSV with a column of them." }],
    action: "Check the list",
    oninput: (values) => onChange(values.text, null),
    submit: async (body) => {
      const checked = await admin("player-lists", { body });
      if (box.value === body.text) onChange(body.text, checked);
    },
  });
  const box = /** @type {HTMLTextAreaElement} */ (element.querySelector("textarea"));

  async function upload() {
    const file = picker.control.files?.[0];
    if (!file) return;
    if (file.size > MAX_FILE_MB * 2 ** 20) throw new Error(`This file is over ${MAX_FILE_MB} MB. Keep only the column of ids.`);
    // Unlike `file.text()`, this follows a byte-order mark, so it reads a spreadsheet's UTF-16 too.
    const read = await readFile(file, "readAsText");
    if (read.includes("\0")) throw new Error("This is not a text file. Save the sheet as CSV.");
    box.value = read;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    element.requestSubmit();
  }
  /** @type {() => Promise<void>} */
  const onchange = () =>
    upload()
      .catch((error) => picker.setError(error.message))
      // So that the same file, once mended, can be chosen again.
      .finally(() => (picker.control.value = ""));
  const picker = field("Upload a file, or paste below", h("input", { class: "input", type: "file", accept: ".csv,.tsv,.txt,text/*", onchange }));
  return [picker.element, element];
}

/** @param {Checked} checked */
export function checkedList({ playerIds, unknown, repeated, column }) {
  const notes = [column !== null && `Read from the column “${column}”.`, repeated > 0 && `${counted(repeated, "repeat")} left out.`];
  const strangers = dataTable({
    label: "Unknown lines",
    rows: unknown,
    columns: [
      { title: "Line", cell: (row) => row.line },
      { title: "Text", class: "text", cell: (row) => h("code", {}, row.value) },
    ],
  });
  return [
    playerIds.length > 0
      ? notice("good", h("strong", {}, `${counted(playerIds.length, "player")} recognised.`))
      : notice("bad", "No player was recognised."),
    notes.some(Boolean) && hint(notes.filter(Boolean).join(" ")),
    playerIds.length > 0 && chips("Recognised players", playerIds),
    unknown.length > 0 && notice("warn", h("strong", {}, `${count(unknown.length)} not recognised.`), " No player has such an id, so nothing is granted for these."),
    unknown.length > 0 && h("div", { class: "short" }, strangers),
  ];
}
