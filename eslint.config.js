import js from "@eslint/js";
import globals from "globals";

const PAGES = ["static/**", "examples/*/static/**"];
const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/", "test-results/", ".venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: PAGES, languageOptions: { globals: globals.node } },
  // These files also hold functions that run inside a page.
  { files: ["tests/browser/**", "examples/*/*.spec.js"], languageOptions: { globals: globals.browser } },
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
];
