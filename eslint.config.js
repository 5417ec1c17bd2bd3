import js from "@eslint/js";
import globals from "globals";

const PARSES_MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", { code: 120, ignoreRegExpLiterals: true }],
      "max-lines": ["error", 300],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["page/js/**", "packaging/static/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...PARSES_MARKUP.map((property) => ({ property, message: "Users' text must stay text: use dom.js." })),
      ],
    },
  },
  { files: ["packaging/*.js", "crates/**/*.cjs"], languageOptions: { globals: globals.node } },
  { files: ["**/service-worker.js"], languageOptions: { globals: globals.serviceworker } },
  // A test hands some of its functions to the page, so it sees both sets of names.
  { files: ["page/tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
