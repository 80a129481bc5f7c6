// The verifier. It makes no request of its own.

import { byId, fill, h, setAttributes } from "../shared/dom.js";
import { button, field, notice } from "../shared/widgets.js";
import { commitmentOf } from "./draws.js";
import { VERIFIERS } from "./games.js";

const tabs = Object.entries(VERIFIERS).map(([game, { title }]) => ({
  game,
  element: button({ onclick: () => (location.hash = `game=${game}`) }, title),
}));
fill(
  byId("games"),
  tabs.map((tab) => tab.element),
);
byId("form").addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", show);
show();

function show() {
  const link = new URLSearchParams(location.hash.slice(1));
  const game = tabs.find((tab) => tab.game === link.get("game"))?.game ?? "mines";
  const verifier = VERIFIERS[game];
  for (const tab of tabs) setAttributes(tab.element, { "aria-pressed": tab.game === game });
  fill(byId("method"), verifier.method);

  const fields = verifier.inputs.map((input) => {
    const value = link.get(input.name) ?? input.initial ?? "";
    const control = input.options
      ? h(
          "select",
          { class: "input" },
          Object.entries(input.options).map(([key, label]) =>
            h("option", { value: key, selected: key === value }, label),
          ),
        )
      : h("input", {
          class: "input code",
          value,
          autocomplete: "off",
          autocapitalize: "none",
          spellcheck: "false",
          maxlength: 1024,
        });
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
    if (complete) return report(verifier.compute(values), values, link.get("reported"));
    fill(byId("checks"));
    fill(
      byId("result"),
      h("p", { class: "empty" }, "Fill in the seeds, or follow a Check link from any game's history."),
    );
  }
}

/**
 * @param {ReturnType<import("./games.js").Verifier["compute"]>} result
 * @param {Record<string, string>} values
 * @param {string | null} reported what the game said the result was
 */
function report({ matches, view }, { serverSeed, hash }, reported) {
  const commitment = commitmentOf(serverSeed);
  const checks = [];
  if (!hash) checks.push(notice("info", "This seed's SHA-256 is ", h("code", {}, commitment)));
  else if (hash.toLowerCase() === commitment) checks.push(notice("good", "The server seed matches its hash."));
  else
    checks.push(notice("bad", "The server seed does not match its hash. Its SHA-256 is ", h("code", {}, commitment)));
  if (reported !== null) {
    checks.push(
      matches(reported)
        ? notice("good", "The result is the one the game reported.")
        : notice("bad", "The result differs from the one the game reported."),
    );
  }
  fill(byId("checks"), checks);
  fill(byId("result"), view);
}
