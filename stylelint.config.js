// Holds the players' styles to the browsers in package.json. The lists add what caniuse has no entry for.

import stylelint from "stylelint";

/** A browser that lacks one of these skips it, and the page still works. */
const OPTIONAL = ["css-scrollbar", "css3-cursors", "css-scroll-behavior", "css-touch-action", "css-resize", "css-focus-visible"];
const FALLBACK_RULE = "croupier/viewport-unit-fallback";
const NEW_VIEWPORT_UNIT = /\d[dsl]v(h|w|min|max)\b/;

const viewportUnitFallback = stylelint.createPlugin(FALLBACK_RULE, () => (root, result) => {
  root.walkDecls((node) => {
    // A variable takes any value, so an earlier one is no fallback.
    const hasFallback = !node.variable && node.prev()?.prop === node.prop;
    if (!NEW_VIEWPORT_UNIT.test(node.value) || hasFallback || /dvh/.test(node.parent.parent.params)) return;
    stylelint.utils.report({ node, result, ruleName: FALLBACK_RULE, message: "Give the same property in vh first." });
  });
});

export default {
  ignoreFiles: ["static/console/**", "**/console*.css"],
  plugins: ["stylelint-no-unsupported-browser-features", viewportUnitFallback],
  rules: {
    "plugin/no-unsupported-browser-features": [
      true,
      { ignorePartialSupport: true, ignore: [...OPTIONAL, "viewport-unit-variants"] },
    ],
    [FALLBACK_RULE]: true,
    "function-disallowed-list": ["color-mix", "light-dark", "oklch", "oklab", "round"],
    "at-rule-disallowed-list": ["container", "layer", "property", "scope", "starting-style"],
    "selector-pseudo-class-disallowed-list": ["has", "popover-open", "modal", "dir", "user-invalid"],
    "property-disallowed-list": ["translate", "scale", "rotate", "container", "container-type"],
    "unit-disallowed-list": ["cqw", "cqh", "cqi", "cqb", "cqmin", "cqmax", "lh"],
    "media-feature-range-notation": "prefix",
    "max-nesting-depth": 0,
  },
};
