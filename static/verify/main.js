// The verifier. It loads every game's part at the start, and makes no request after that.

import { byId, fill, h, setAttributes } from "../shared/dom.js";
import { loadGameModule, nameOf } from "../shared/games.js";
import { commitmentOf } from "../shared/sha256.js";
import { servedSite } from "../shared/site.js";
import { t, tNodes } from "../shared/text.js";
import { button, codeInput, emptyNote, field, notice } from "../shared/widgets.js";
import { dressPage } from "../shell/brand.js";
import { languageButton } from "../shell/languages.js";
import { SERVER_SEED } from "./verifier.js";

/** @import { Verifier } from "./verifier.js" */

const FORMULA = 'HMAC-SHA256(serverSeed, "clientSeed:nonce:block")';

dressPage();
fill(byId("tools"), languageButton());
fill(byId("formula"), tNodes("verify.numbers", { formula: h("code", {}, FORMULA) }));
const { games } = servedSite;
/** @type {(Verifier | null)[]} */
const verifiers = await Promise.all(games.map((game) => loadGameModule(game, "verify.js")));
const tabs = games.map((game) => button({ onclick: () => (location.hash = `game=${game.id}`) }, nameOf(game)));
fill(byId("games"), tabs);
addEventListener("hashchange", show);
byId("main").hidden = false;
show();

function show() {
  const link = new URLSearchParams(location.hash.slice(1));
  const chosen = games.findIndex(({ id }) => id === (link.get("game") ?? games[0].id));
  const verifier = verifiers[chosen];
  tabs.forEach((tab, index) => setAttributes(tab, { "aria-pressed": index === chosen }));
  for (const id of ["method", "fields", "checks", "result"]) fill(byId(id));
  if (verifier) showForm(verifier, link);
  else fill(byId("checks"), notice("bad", t("verify.notLoaded")));
}

/**
 * @param {Verifier} verifier
 * @param {URLSearchParams} link
 */
function showForm(verifier, link) {
  fill(byId("method"), verifier.method);
  const fields = [...SERVER_SEED, ...verifier.inputs].map((input) => {
    const value = link.get(input.name) ?? link.get(input.alias ?? input.name) ?? input.initial ?? "";
    const control = input.options
      ? h(
          "select",
          { class: "input" },
          Object.entries(input.options).map(([key, label]) =>
            h("option", { value: key, selected: key === value }, label),
          ),
        )
      : codeInput({ value, autocapitalize: "none", maxlength: 1024 });
    const made = field(input.label, control);
    made.element.classList.toggle("narrow", input.narrow === true);
    control.addEventListener("input", compute);
    return { input, ...made };
  });
  fill(
    byId("fields"),
    fields.map(({ element }) => element),
  );
  compute();

  function compute() {
    /** @type {Record<string, string>} */
    const values = {};
    let complete = true;
    for (const { input, control, setError } of fields) {
      const text = (values[input.name] = input.verbatim ? control.value : control.value.trim());
      const problem = (text && input.problem?.(text)) || "";
      setError(problem);
      if (problem || (!text && !input.optional)) complete = false;
    }
    // First, so that no earlier verdict outlives a verifier that throws.
    fill(byId("checks"));
    fill(byId("result"), emptyNote(t("verify.fillIn")));
    if (complete) report(verifier.compute(values), values, link.get("reported"));
  }
}

/**
 * @param {ReturnType<Verifier["compute"]>} result
 * @param {Record<string, string>} values
 * @param {string | null} reported what the game said the result was
 */
function report({ matches, view }, { serverSeed, hash }, reported) {
  const commitment = commitmentOf(serverSeed);
  const checks = [];
  if (!hash) checks.push(notice("info", tNodes("verify.hashIs", { hash: h("code", {}, commitment) })));
  else if (hash.toLowerCase() === commitment) checks.push(notice("good", t("verify.hashMatches")));
  else
    checks.push(notice("bad", tNodes("verify.hashDiffers", { hash: h("code", {}, commitment) })));
  if (reported !== null) {
    checks.push(
      matches(reported)
        ? notice("good", t("verify.resultMatches"))
        : notice("bad", t("verify.resultDiffers")),
    );
  }
  fill(byId("checks"), checks);
  fill(byId("result"), view);
}
