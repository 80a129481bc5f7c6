// A list below its filters, which are kept in the address.

import { fill, h } from "../../shared/dom.js";
import { messageOf } from "../../shared/toast.js";
import { notice } from "../../shared/widgets.js";
import { form, optionsOf } from "./forms.js";
import { admin } from "./session.js";

/** @import { Field } from "./forms.js" */

/** @returns {Promise<Field>} */
export async function currencyFilter() {
  /** @type {{code: string}[]} */
  const all = await admin("currencies");
  return { name: "currency", label: "Currency", options: { "": "All", ...optionsOf(all.map(({ code }) => code)) } };
}

/**
 * @param {import("./types.js").Visit} visit
 * @param {Field[]} fields without their values; a list of choices has one with the value ""
 * @param {(values: Record<string, string>) => Promise<HTMLElement>} load
 */
export async function filtered({ query, viewState }, fields, load) {
  const list = h("div");
  let latest = {};
  /** @param {Record<string, string>} values */
  async function show(values) {
    latest = values;
    const loaded = await load(values);
    if (latest !== values) return;
    viewState.setQuery(values);
    fill(list, loaded);
  }
  const opening = Object.fromEntries(fields.map(({ name }) => [name, query.get(name) ?? ""]));
  const filters = form({
    class: "inline-form",
    fields: fields.map((field) => ({ ...field, value: opening[field.name], optional: true })),
    action: "Filter",
    submit: show,
  });
  // The filters stay, to mend an address that the server refuses.
  await show(opening).catch((error) => fill(list, notice("bad", messageOf(error))));
  return [filters, list];
}
