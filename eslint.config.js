import js from "@eslint/js";
import globals from "globals";

const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/", "test-results/", ".venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["static/**"], languageOptions: { globals: globals.node } },
  // These files also hold functions that run inside a page.
  { files: ["tests/browser/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["static/**"],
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
