// Holds the catalogues against each other, against the pages that use them, and against the server's refusals.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

const ROOT = path.resolve(import.meta.dirname, "../..");
const LANGUAGES = ["en", "hi", "pt", "es", "ru", "tr", "id", "ar"];
const PLURAL_FORM = /\.(zero|one|two|few|many|other)$/;
/** In these, `many` is only for round millions. */
const MAY_LACK_MANY = ["es", "pt"];

const files = ["static", "examples", "src", "actors"].flatMap((folder) =>
  readdirSync(path.join(ROOT, folder), { recursive: true }).map((file) => `${folder}/${file}`),
);
const read = (file) => readFileSync(path.join(ROOT, file), "utf8");
const sourceOf = (pattern) => files.filter((file) => pattern.test(file)).map(read).join("\n");
const captures = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))];
const placeholders = (text) => captures(text, /\{([^}]*)\}/g).sort();

const folders = files.filter((file) => file.endsWith("/text/en.json")).map(path.dirname);
const catalogue = (folder, language) => JSON.parse(read(`${folder}/${language}.json`));
const english = Object.assign({}, ...folders.map((folder) => catalogue(folder, "en")));
const isPlural = (key) => PLURAL_FORM.test(key) && key.replace(PLURAL_FORM, ".other") in english;
const stem = (key) => (isPlural(key) ? key.replace(PLURAL_FORM, "") : key);
const stems = new Set(Object.keys(english).map(stem));

const pages = sourceOf(/(^|\/)static\/.*\.(js|html)$/);
const refusals = captures(sourceOf(/\.rs$/), /Reason::new\(\s*"([^"]+)"/g).map((code) => `refusal.${code}`);

function* faultsOf(folder, language) {
  const texts = catalogue(folder, language);
  const forms = new Intl.PluralRules(language).resolvedOptions().pluralCategories;
  const wanted = new Set(
    Object.keys(catalogue(folder, "en")).flatMap((key) => (isPlural(key) ? forms.map((form) => `${stem(key)}.${form}`) : key)),
  );
  for (const key of wanted) {
    const isOptional = isPlural(key) && key.endsWith(".many") && MAY_LACK_MANY.includes(language);
    if (!texts[key]?.trim() && !isOptional) yield `${key} is missing`;
  }
  for (const [key, text] of Object.entries(texts)) {
    if (!wanted.has(key)) {
      yield `${key} is not in English, or is no plural form of this language`;
      continue;
    }
    const mayLackCount = isPlural(key) && !key.endsWith(".other");
    const [given, model] = [text, english[isPlural(key) ? `${stem(key)}.other` : key]].map((words) =>
      placeholders(words).filter((name) => !(mayLackCount && name === "count")),
    );
    if (String(given) !== String(model)) yield `${key} has the placeholders [${given}], not [${model}]`;
  }
}

test("every language has English's keys and placeholders, and its own plural forms", () => {
  assert.ok(folders.length > 1);
  const faults = folders.flatMap((folder) =>
    LANGUAGES.flatMap((language) => [...faultsOf(folder, language)].map((fault) => `${folder}/${language}: ${fault}`)),
  );
  assert.deepEqual(faults, []);
});

test("every key that a page names, and every refusal of the server, has a text", () => {
  const named = [/\bt(?:Nodes)?\(\s*"([^"]+)"/g, /data-(?:text|label|placeholder)="([^"]+)"/g, /\{\{(\w+\.[\w.]+)\}\}/g];
  const chosen = /\bt(?:Nodes)?\([^()"`]*\?\s*"([^"]+)"\s*:\s*"([^"]+)"/g;
  const keys = [
    ...named.flatMap((pattern) => captures(pages, pattern)),
    ...[...pages.matchAll(chosen)].flatMap((match) => match.slice(1)),
  ];
  assert.ok(keys.length > 0 && refusals.length > 0);
  assert.deepEqual([...keys, ...refusals].filter((key) => !stems.has(key) && !(key in english)), []);
});

test("every text is used", () => {
  const literals = new Set([...captures(pages, /(?:"|\{\{)(\w+\.[\w.-]+)(?="|\}\})/g), ...refusals]);
  // Any refusal would fit the template that words them all, so those count only if the server or a page names them.
  const prefixes = captures(pages, /`(\w+\.[\w.]*)\$\{/g).filter((prefix) => prefix !== "refusal.");
  const isUsed = (key) =>
    literals.has(key) ||
    prefixes.some((prefix) => key.startsWith(prefix)) ||
    /^\w+\.(name|blurb)$/.test(key) ||
    (key.startsWith("refusal.") && pages.includes(`"${key.slice("refusal.".length)}"`));
  assert.deepEqual([...stems].filter((key) => !isUsed(key)), []);
});

test('English spells "colour" one way', () => {
  assert.deepEqual(Object.values(english).filter((text) => /color/i.test(text.replace(/\{\w+\}/g, ""))), []);
});
