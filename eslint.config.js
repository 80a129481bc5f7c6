import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

const PAGES = ["static/**", "examples/*/static/**"];
const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];
/** The console is for staff, on a current browser. */
const CONSOLE = ["static/console/**", "**/console*.js", "static/games/monopoly/pairs.js"];

/** The compat plugin knows globals and their members, but neither syntax nor the methods of a value. */
const NEWER_MEMBERS = `at findLast findLastIndex toSorted toReversed toSpliced with isWellFormed toWellFormed
  union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom throwIfAborted
  showPopover hidePopover togglePopover showModal requestSubmit checkVisibility showPicker roundRect
  startViewTransition randomUUID hasOwn groupBy withResolvers fromAsync canParse`.split(/\s+/);
const NEWER_SYNTAX = [
  `CallExpression > MemberExpression.callee[property.name=/^(${NEWER_MEMBERS.join("|")})$/]`,
  "MemberExpression[object.name='AbortSignal'][property.name=/^(timeout|any)$/]",
  "MemberExpression[property.name=/^(popover|inert)$/]",
  "CallExpression[callee.name='h'] Property[key.name=/^(popover|popovertarget|inert)$/]",
  "Literal[regex.pattern=/\\(\\?<[=!]/]",
  "Literal[value=/:has\\(|:popover-open|:modal|\\(\\?<[=!]/]",
  "TemplateElement[value.raw=/:has\\(|:popover-open|:modal|\\(\\?<[=!]/]",
  "StaticBlock",
].map((selector) => ({ selector, message: "Safari 15 or Chrome 100 lacks this." }));

/** A capital, a word and then another, or a lone word where a player would read or hear it. */
const WORDED_LITERALS = [
  "Literal[value=/^[A-Z][a-z]+,? [a-z]+/]:not(NewExpression[callee.name=/Error$/] *, CallExpression[callee.object.name='console'] *)",
  "CallExpression[callee.name=/^(h|fill|button|toast)$/] > Literal[value=/^[A-Z][a-z]+/]",
  "Property:matches([key.value='aria-label'], [key.name=/^(title|placeholder|alt)$/]) > Literal.value[value=/^[A-Z][a-z]+/]",
].map((selector) => ({ selector, message: "Players' words come from the catalogue: use t()." }));

export default [
  { ignores: ["target/", "test-results/", ".venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: PAGES, languageOptions: { globals: globals.node } },
  // These files also hold functions that run inside a page.
  {
    files: ["tests/{browser,firefox}/**", "benches/*.js", "examples/*/*.spec.js", "docs/example-casino/page.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: PAGES,
    languageOptions: { globals: globals.browser },
    rules: {
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-globals": ["error", { name: "parseFloat", message: "Money is BigInt minor units." }],
      "no-restricted-properties": [
        "error",
        ...MARKUP_SINKS.map((property) => ({ property, message: "Build nodes with h(), so that text stays text." })),
      ],
    },
  },
  {
    files: PAGES,
    ignores: CONSOLE,
    plugins: { compat },
    languageOptions: { ecmaVersion: 2022 },
    settings: {
      lintAllEsApis: true,
      ignoreConditionalChecks: true,
      // The pages test for these, and leave out the button that needs them.
      polyfills: ["featurePolicy", "fullscreenEnabled", "fullscreenElement", "exitFullscreen"].map((name) => `document.${name}`),
    },
    rules: { "compat/compat": "error", "no-restricted-syntax": ["error", ...NEWER_SYNTAX, ...WORDED_LITERALS] },
  },
];
