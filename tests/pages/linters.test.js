// The linters must notice what Safari 15 or Chrome 100 lacks, and words that bypass the catalogue.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";
import stylelint from "stylelint";

test("a player's script may not use what the oldest browsers lack, or words of its own", async () => {
  const eslint = new ESLint();
  for (const [code, isAllowed] of [
    ["AbortSignal.timeout(1)", false],
    ["structuredClone({})", false],
    ["document.body.showPopover()", false],
    ['h("div", { popover: "manual" })', false],
    ['document.querySelector("p:has(a)")', false],
    ["/(?<=a)b/", false],
    ["location.href.at(-1)", false],
    ['h("p", {}, "Play")', false],
    ['h("p", { "aria-label": "Menu" })', false],
    ['"Your round is over."', false],
    ['h("p", { class: "muted small" }, new AbortController())', true],
  ]) {
    const source = `/* global h */ export default [h, ${code}];`;
    const [{ messages }] = await eslint.lintText(source, { filePath: "static/shared/sample.js" });
    assert.ok(!messages.some(({ fatal }) => fatal), code);
    assert.equal(messages.length === 0, isAllowed, code);
  }
});

test("a player's style may not use what the oldest browsers lack", async () => {
  for (const [code, isAllowed] of [
    ["p:has(a) { color: red }", false],
    ["p:popover-open { color: red }", false],
    ["p { color: color-mix(in srgb, red, blue) }", false],
    ["p { translate: 1px }", false],
    ["p { grid-template-rows: subgrid }", false],
    ["p { height: 100dvh }", false],
    ["p { height: 100vh; height: 100dvh }", true],
    ["p { & a { color: red } }", false],
    ["p { margin-inline-start: 1px }", true],
  ]) {
    const { errored } = await stylelint.lint({ code, codeFilename: "static/shared/sample.css" });
    assert.equal(!errored, isAllowed, code);
  }
});
