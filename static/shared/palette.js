// Turns a brand's two colours into the theme's variables. The theme is dark, and its text stays readable (WCAG AA).

/** @typedef {[number, number, number]} Rgb each from 0 to 255 */
/** @typedef {{accentColor?: string | null, backgroundColor?: string | null}} BrandColors `#rrggbb`, or null for ours */

const MIN_CONTRAST = 4.5;
/** The relative luminance of each surface. The theme's dimmest text, its red, is readable up to the lightest. */
const SURFACES = {
  "--page": 0.009,
  "--sunken": 0.01,
  "--surface": 0.016,
  "--raised": 0.027,
  "--raised-hover": 0.041,
  "--line": 0.036,
  "--glow": 0.028,
};
const VARIABLES = [...Object.keys(SURFACES), "--ink", "--line-strong", "--gold"];
/** A field's border needs 3:1 against what is around it. */
const STRONG_LINE_LUMINANCE = 0.19;
/** @type {Rgb} */
const BLACK = [0, 0, 0];
/** @type {Rgb} */
const WHITE = [255, 255, 255];

/**
 * The variables that differ from the theme's own.
 * @param {BrandColors} colors
 * @returns {Record<string, string>}
 */
export function paletteOf({ accentColor, backgroundColor }) {
  /** @type {Record<string, string>} */
  const palette = {};
  if (backgroundColor) {
    const background = fromHex(backgroundColor);
    for (const [name, wanted] of Object.entries(SURFACES)) palette[name] = toHex(withLuminance(background, wanted));
    if (luminance(background) <= SURFACES["--page"]) palette["--page"] = toHex(background);
    palette["--ink"] = palette["--page"];
    palette["--line-strong"] = toHex(withLuminance(fromHex(palette["--line"]), STRONG_LINE_LUMINANCE));
  }
  if (accentColor) {
    const accent = fromHex(accentColor);
    const least = MIN_CONTRAST * (SURFACES["--raised-hover"] + 0.05) - 0.05;
    palette["--gold"] = toHex(blendUntil(accent, WHITE, (color) => luminance(color) >= least));
  }
  return palette;
}

/**
 * Gives `element` and all inside it the brand's colours, in place of any given before.
 * @param {HTMLElement} element
 * @param {BrandColors} colors
 */
export function applyPalette(element, colors) {
  const palette = paletteOf(colors);
  for (const name of VARIABLES) element.style.setProperty(name, palette[name] ?? "");
}

/**
 * The same hue, as light as `wanted` or just under.
 * @param {Rgb} color
 * @param {number} wanted
 */
function withLuminance(color, wanted) {
  // Doubling keeps the hue's strength, which white alone would wash out. The floor keeps a near black grey.
  const brighter = /** @type {Rgb} */ (color.map((channel) => Math.min(255, 2 * channel + 16)));
  const lightEnough = blendUntil(brighter, WHITE, (blend) => luminance(blend) >= wanted);
  return blendUntil(lightEnough, BLACK, (blend) => luminance(blend) <= wanted);
}

/**
 * The first colour on the way from `from` to `to` that `isEnough`.
 * @param {Rgb} from
 * @param {Rgb} to
 * @param {(color: Rgb) => boolean} isEnough
 * @returns {Rgb}
 */
function blendUntil(from, to, isEnough) {
  for (let step = 0; step < 255; step += 1) {
    const blend = /** @type {Rgb} */ (from.map((start, at) => Math.round(start + ((to[at] - start) * step) / 255)));
    if (isEnough(blend)) return blend;
  }
  return to;
}

/** @param {Rgb} color */
function luminance(color) {
  const [red, green, blue] = color.map((channel) => {
    const share = channel / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @param {string} hex */
function fromHex(hex) {
  return /** @type {Rgb} */ ([1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
}

/** @param {Rgb} color */
function toHex(color) {
  return `#${color.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
