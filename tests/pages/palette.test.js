import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { paletteOf } from "../../static/shared/palette.js";

const css = readFileSync(new URL("../../static/shared/theme.css", import.meta.url), "utf8");
const THEME = Object.fromEntries([...css.matchAll(/(--[\w-]+): (#[0-9a-f]{6});/g)].map((match) => match.slice(1)));
const SURFACES = ["--page", "--sunken", "--surface", "--raised", "--raised-hover"];
const TEXTS = ["--text", "--muted", "--gold", "--green", "--red", "--purple", "--blue"];

/** WCAG 2's ratio, worked out apart from the code under test. */
function contrast(...colors) {
  const [dark, light] = colors
    .map((hex) =>
      [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => {
        const value = Buffer.from(hex.slice(1), "hex")[at] / 255;
        return sum + weight * (value > 0.04045 ? Math.pow((value + 0.055) / 1.055, 2.4) : value / 12.92);
      }, 0.05),
    )
    .sort((a, b) => a - b);
  return light / dark;
}

function* brands() {
  const extremes = [null, "#000000", "#ffffff", "#ff0000", "#00ff00", "#0000ff", "#000001", "#777777"];
  for (const accentColor of extremes) for (const backgroundColor of extremes) yield { accentColor, backgroundColor };
  let seed = 1;
  const color = () => `#${((seed = (seed * 48271) % 2147483647) & 0xffffff).toString(16).padStart(6, "0")}`;
  for (let count = 0; count < 500; count += 1) yield { accentColor: color(), backgroundColor: color() };
}

test("every text keeps 4.5:1 on every surface, and ink on every fill, whatever the brand", () => {
  for (const brand of brands()) {
    const colors = { ...THEME, ...paletteOf(brand) };
    for (const text of TEXTS) {
      for (const other of [...SURFACES, "--ink"]) {
        const ratio = contrast(colors[text], colors[other]);
        assert.ok(ratio >= 4.5, `${text} and ${other} have ${ratio} for ${JSON.stringify(brand)}`);
      }
    }
    assert.ok(contrast(colors["--line-strong"], colors["--surface"]) >= 3, JSON.stringify(brand));
  }
});

test("readable colours are kept, and a dark accent moves no further than it must", () => {
  const kept = paletteOf({ accentColor: "#2ee6a6", backgroundColor: "#14060a" });
  assert.deepEqual([kept["--gold"], kept["--page"]], ["#2ee6a6", "#14060a"]);
  const moved = paletteOf({ accentColor: "#7a0019", backgroundColor: "#ffffff" });
  assert.ok(contrast(moved["--gold"], moved["--raised-hover"]) < 4.7);
  assert.deepEqual(paletteOf({ accentColor: null, backgroundColor: null }), {});
});
