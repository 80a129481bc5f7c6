// Charts. The plot is an SVG that stretches and its labels are HTML, so they stay readable at any width.
// Values here only place pixels: every amount that is shown comes from the server's text.

import { h, svg } from "../../shared/dom.js";

/** @typedef {{label: string, tone: string}} Series `tone` is a class that gives its colour */

/** @param {Series[]} series */
export const legend = (series) =>
  h(
    "ul",
    { class: "legend plain" },
    series.map(({ label, tone }) => h("li", { class: tone }, label)),
  );

/** @param {number} value */
function roundUp(value) {
  if (value <= 0) return 0;
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((([1, 2, 4, 6, 8].find((step) => step * power >= value) ?? 10) * power).toPrecision(1));
}

/**
 * @param {string} title
 * @param {SVGElement[]} marks in a square of 100
 * @param {string[]} scale top and bottom
 * @param {string[]} span left to right
 */
function figure(title, marks, scale, span) {
  const labels = (/** @type {string} */ place, /** @type {string[]} */ texts) =>
    h(
      "div",
      { class: place, "aria-hidden": true },
      texts.map((text) => h("span", {}, text)),
    );
  const plot = svg(
    "svg",
    {
      viewBox: "0 0 100 100",
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${title}, from ${scale[1]} to ${scale[0]}`,
    },
    marks,
  );
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", { class: "label" }, title),
    labels("scale", scale),
    plot,
    labels("span", span),
  );
}

/**
 * @param {object} chart
 * @param {string} chart.title
 * @param {number[]} chart.places of the points, from 0 at the left to 1 at the right
 * @param {(Series & {values: number[]})[]} chart.series
 * @param {(value: number) => string} chart.format
 * @param {string[]} chart.span
 */
export function lineChart({ title, places, series, format, span }) {
  const top = roundUp(Math.max(1, ...series.flatMap(({ values }) => values)));
  const lines = series.map(({ label, tone, values }) => {
    const points = values.map(
      (value, index) => `${(places[index] * 100).toFixed(2)},${(100 - (value / top) * 100).toFixed(1)}`,
    );
    // The first point twice, so that a lone one shows as a dot.
    return svg(
      "polyline",
      { class: tone, points: [...points.slice(0, 1), ...points].join(" ") },
      svg("title", {}, label),
    );
  });
  return figure(title, lines, [format(top), "0"], span);
}

/**
 * Gains stack up from zero, and losses down.
 * @param {object} chart
 * @param {string} chart.title
 * @param {{place: number, tone: string, value: number, tip: string}[]} chart.bars `place` counts from 0
 * @param {number} chart.places
 * @param {(value: number) => string} chart.format
 * @param {string[]} chart.span
 */
export function barChart({ title, bars, places, format, span }) {
  /** @type {Map<string, number>} */
  const heights = new Map();
  const stacked = bars.map((bar) => {
    const key = `${bar.place} ${bar.value < 0}`;
    const from = heights.get(key) ?? 0;
    heights.set(key, from + bar.value);
    return { ...bar, upper: Math.max(from, from + bar.value) };
  });
  const bottom = -roundUp(-Math.min(0, ...heights.values())) || 0;
  const top = roundUp(Math.max(0, ...heights.values())) || (bottom ? 0 : 1);
  const y = (/** @type {number} */ value) => ((top - value) / (top - bottom)) * 100;
  const slot = 100 / places;
  const width = Math.min(slot * 0.72, 12);
  const marks = stacked.map(({ place, tone, value, upper, tip }) =>
    svg(
      "rect",
      { class: tone, x: place * slot + (slot - width) / 2, width, y: y(upper), height: y(0) - y(Math.abs(value)) },
      svg("title", {}, tip),
    ),
  );
  return figure(
    title,
    [svg("line", { x1: 0, x2: 100, y1: y(0), y2: y(0) }), ...marks],
    [format(top), format(bottom)],
    span,
  );
}

/**
 * One horizontal bar, in parts.
 * @param {{tone: string, share: number}[]} parts shares of 1
 */
export function shareBar(parts) {
  let x = 0;
  const marks = parts.map(({ tone, share }) => {
    const part = svg("rect", { class: tone, x, width: share * 100, height: 1 });
    x += share * 100;
    return part;
  });
  return svg("svg", { class: "share", viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": true }, marks);
}
