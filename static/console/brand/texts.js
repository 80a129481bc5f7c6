// Finding any text of the players' pages, and overriding it in one language.

import { fill, h } from "../../shared/dom.js";
import { toastError } from "../../shared/toast.js";
import { badge, button, dataTable, field, hint } from "../../shared/widgets.js";
import { formDialog, refusal } from "../kit/forms.js";
import { card } from "../kit/parts.js";
import { admin } from "../kit/session.js";

/** @typedef {Record<string, Record<string, string>>} Overrides by language, and then by key */
/** @typedef {Record<string, string>} Catalogue */

const MAX_ROWS = 50;

/**
 * @param {string} code
 * @returns {Promise<Catalogue>} empty for a language that only the brand has
 */
async function builtIn(code) {
  const response = await fetch(`/text/${code}.json?builtIn`);
  if (!response.ok && response.status !== 404) throw new Error(`The texts could not be read (${response.status}).`);
  return response.ok ? response.json() : {};
}

/**
 * The keys of a language, with the plural forms that it has in place of those of English.
 * @param {Catalogue} english
 * @param {string} code
 */
function keysOf(english, code) {
  const forms = new Intl.PluralRules(code).resolvedOptions().pluralCategories;
  return Object.keys(english).flatMap((key) => {
    if (key.endsWith(".other")) return forms.map((form) => key.replace(/other$/, form));
    return key.endsWith(".one") && key.replace(/one$/, "other") in english ? [] : key;
  });
}

/**
 * @param {Overrides} overrides
 * @param {{code: string, name: string}[]} languages
 */
export async function texts(overrides, languages) {
  const english = await builtIn("en");
  let [code, ours] = ["en", english];
  const option = (/** @type {string} */ value, /** @type {string} */ name) => h("option", { value }, `${name} (${value})`);
  const picker = h(
    "select",
    { class: "input", onchange: () => choose().catch(toastError) },
    languages.map((language) => option(language.code, language.name)),
  );
  const search = h("input", { class: "input", type: "search", oninput: draw });
  const list = h("div", { class: "stack tight" });

  const inEnglish = (/** @type {string} */ key) => english[key] ?? english[key.replace(/\w+$/, "other")] ?? "";
  const isOverridden = (/** @type {string} */ key) => overrides[code]?.[key] !== undefined;
  const textOf = (/** @type {string} */ key) => overrides[code]?.[key] ?? ours[key] ?? inEnglish(key);

  async function choose() {
    const chosen = picker.value;
    const loaded = await builtIn(chosen);
    if (chosen !== picker.value) return;
    [code, ours] = [chosen, loaded];
    draw();
  }

  /** @type {(language: string, key: string, text: string | null) => Promise<void>} */
  async function save(language, key, text) {
    overrides = (await admin("brand", { method: "PUT", body: { texts: { [language]: { [key]: text } } } })).texts;
    draw();
  }

  /** @param {string} key */
  function edit(key) {
    formDialog({
      title: key,
      text: `Our English: ${inEnglish(key)}`,
      fields: [
        { name: "text", label: "Text", value: textOf(key), hint: "Words in {braces} are filled in by the page.", attributes: { dir: "auto" } },
      ],
      action: "Save text",
      submit: ({ text }) => save(code, key, text),
    });
  }

  function addLanguage() {
    formDialog({
      title: "Add a language",
      text: "Players can choose it at once. A text that you have not given shows in English.",
      fields: [
        { name: "code", label: "Code", hint: "Such as de or pt-PT." },
        { name: "name", label: "Its own name", hint: "Such as Deutsch." },
      ],
      action: "Add",
      async submit(typed) {
        if (!/^[a-z]{2,3}(-[a-z]{2})?$/i.test(typed.code.trim())) throw refusal("code", "Write it as de or pt-PT.");
        const added = typed.code.trim().toLowerCase().replace(/-.+/, (region) => region.toUpperCase());
        if ([...picker.options].some(({ value }) => value === added)) throw refusal("code", "That is in the list already.");
        await save(added, "language.name", typed.name);
        picker.append(option(added, typed.name));
        picker.value = added;
        await choose();
      },
    });
  }

  /** @param {string} key */
  const textAndKey = (key) => [
    h("div", {}, h("bdi", {}, textOf(key)), " ", isOverridden(key) && badge("yours", "good")),
    h("code", { class: "muted" }, key),
  ];

  /** @param {string} key */
  function actions(key) {
    const reset = () => save(code, key, null).catch(toastError);
    return h(
      "div",
      { class: "row wrap" },
      button({ class: "compact", "aria-label": `Edit ${key}`, onclick: () => edit(key) }, "Edit"),
      isOverridden(key) && button({ class: "compact", "aria-label": `Reset ${key}`, onclick: reset }, "Reset"),
    );
  }

  function draw() {
    const wanted = search.value.trim().toLowerCase();
    const found = [...new Set([...Object.keys(overrides[code] ?? {}), ...keysOf(english, code)])].filter((key) =>
      [key, textOf(key), inEnglish(key)].some((text) => text.toLowerCase().includes(wanted)),
    );
    const table = dataTable({
      label: "Texts",
      rows: found.slice(0, MAX_ROWS),
      empty: "No key or text has these words.",
      columns: [
        { title: "Text and key", class: "text", cell: textAndKey },
        { title: "Change", cell: actions },
      ],
    });
    fill(list, table, found.length > MAX_ROWS && hint(`The first ${MAX_ROWS} of ${found.length}, yours first. Search for the others.`));
  }

  draw();
  return card(
    "Texts",
    button({ class: "compact", onclick: addLanguage }, "Add a language"),
    h("div", { class: "columns" }, field("Language", picker).element, field("Search keys and texts", search).element),
    list,
  );
}
