// Forms that change something which exists. They send only what was edited, with the values that those fields had,
// so that the server refuses to overwrite a newer change.

import { ApiError } from "../../shared/api.js";
import { OPTIONAL_REASON, refusal } from "./forms.js";
import { reloadPanel } from "./view-state.js";

/** @import { Field, Form } from "./forms.js" */
/** @typedef {Record<string, any>} Values */
/** @typedef {{typed: Record<string, string>, seen: Values}} Draft */

/** @param {unknown} value */
const textOf = (value) => (Array.isArray(value) ? value.join(" ") : String(value ?? ""));

/** @returns {Draft} */
export const emptyDraft = () => ({ typed: {}, seen: {} });

/**
 * The fields and the handlers of such a form.
 * @param {object} spec
 * @param {Field[]} spec.fields without their values
 * @param {Values} spec.shown as the server gave it
 * @param {() => Promise<Values>} spec.read gets it afresh
 * @param {(edited: Record<string, string>, rest: {expected: Values, reason: string}) => Promise<unknown>} spec.save
 * @param {string[]} [spec.always] fields that are sent even as they were
 * @param {Draft} [spec.draft] holds the unsaved edits, for a form that may be drawn again
 * @returns {Pick<Form, "fields" | "submit" | "oninput">}
 */
export function editing({ fields, shown, read, save, always = [], draft = emptyDraft() }) {
  const seen = { ...shown, ...draft.seen };
  const editedIn = (/** @type {Record<string, string>} */ values) =>
    fields.map(({ name }) => name).filter((name) => values[name].trim() !== textOf(seen[name]));
  /** @type {(from: Values, names: string[]) => Values} */
  const pick = (from, names) => Object.fromEntries(names.map((name) => [name, from[name] ?? null]));

  /** @param {Record<string, string>} values */
  function oninput(values) {
    const names = editedIn(values);
    Object.assign(draft, { typed: pick(values, names), seen: pick(seen, names) });
  }

  /** @param {Record<string, string>} values */
  async function submit(values) {
    const names = [...new Set([...editedIn(values), ...always])];
    if (names.length === 0) throw new Error("Nothing has been edited.");
    // Saving draws the panel again, and that must not bring these edits back.
    Object.assign(draft, emptyDraft());
    try {
      await save(pick(values, names), { expected: pick(seen, names), reason: values.reason });
    } catch (error) {
      oninput(values);
      const field =
        error instanceof ApiError && error.status === 409 && fields.find(({ name }) => name === error.reply?.field);
      if (!field) throw error;
      const now = (await read())[field.name];
      if (textOf(now) === textOf(seen[field.name])) throw error;
      seen[field.name] = now;
      oninput(values);
      const words = field.options?.[textOf(now)] ?? textOf(now);
      throw refusal(
        field.name,
        `Not saved: this has meanwhile been changed to “${words}”. Save again to replace that.`,
      );
    }
  }

  const filled = fields.map((field) => ({ ...field, value: draft.typed[field.name] ?? textOf(seen[field.name]) }));
  return { fields: [...filled, OPTIONAL_REASON], submit, oninput };
}

/**
 * For a button that lifts or replaces a restriction: refuses if that is no longer the one on the screen.
 * @param {unknown} shown
 * @param {unknown} current
 */
export function requireUnchanged(shown, current) {
  if (JSON.stringify(shown) === JSON.stringify(current)) return;
  reloadPanel();
  throw new Error("Not saved: this has meanwhile been changed. Close this dialog to see how it stands now.");
}
