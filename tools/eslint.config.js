// The scripts of one page share a scope, so each may use what the others declare.

const fs = require("node:fs");
const {execFileSync} = require("node:child_process");
const globals = require("globals");
const {recommended} = require("@eslint/js").configs;

const read = (path) => fs.readFileSync(path, "utf8");
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const declared = (path) => matches(read(path), /^(?:const|let|class|(?:async )?function) ([\w$]+)/gm);

const pages = execFileSync("git", ["ls-files", "*.html"], {encoding: "utf8"}).trim().split("\n");
const scopes = pages.map((page) => matches(read(page), /\{\{(.+?\.js)\}\}/g)).flatMap((scripts) => scripts.map((script) => {
  const shared = scripts.filter((other) => other !== script).flatMap(declared).map((name) => [name, "readonly"]);
  return {files: [script], languageOptions: {globals: {...globals.browser, ...Object.fromEntries(shared)}}};
}));

module.exports = [
  recommended,
  {
    languageOptions: {sourceType: "script"},
    rules: {
      "eqeqeq": "error",
      "max-len": ["error", 140],
      "max-lines-per-function": ["error", 80],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-redeclare": ["error", {builtinGlobals: false}],
      // Users' text must never be read as markup.
      "no-restricted-properties": ["error", {property: "innerHTML"}, {property: "outerHTML"}, {property: "insertAdjacentHTML"}],
      "no-unused-vars": ["error", {vars: "local"}],
      "no-var": "error",
      "prefer-const": "error",
      "semi": "error",
    },
  },
  {files: ["tools/*.js"], languageOptions: {sourceType: "commonjs"}},
  ...scopes,
];
