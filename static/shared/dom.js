// Builds DOM nodes. Strings only ever become text nodes or attribute values, never markup.

import { sleep } from "./sleep.js";

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {(Child | Child[])[]} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

// Every form is sent by its script, and none by the browser.
addEventListener("submit", (event) => event.preventDefault(), { capture: true });

/**
 * An element. `onclick` and the like are listeners, `--name` sets a CSS variable (which the
 * Content-Security-Policy allows, unlike a style attribute), and `false` or nothing leaves an attribute out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Children} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  fill(element, ...children);
  return element;
}

/**
 * As `h`, for SVG.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Children} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  fill(element, ...children);
  return element;
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Children} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child !== false && child !== null && child !== undefined);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * Whether `element` was last drawn for another `key`. The caller then draws it for this one.
 * @param {HTMLElement} element
 * @param {string} key
 */
export function needsDrawing(element, key) {
  if (element.dataset.drawn === key) return false;
  element.dataset.drawn = key;
  return true;
}

/**
 * An element that the page's HTML must contain.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/**
 * A click listener that ignores the second half of a double click, for a button that another may replace.
 * @param {() => void} action
 */
export const singleClick = (action) => (/** @type {MouseEvent} */ event) => event.detail > 1 || action();

/** @param {() => unknown} action runs each time that the page comes back into view */
export const whenShown = (action) => document.addEventListener("visibilitychange", () => document.hidden || action());

let lastId = 0;

/** An id for tying a label or a message to its control. */
export const uniqueId = () => `id-${++lastId}`;

/**
 * Waits for an animation to play. There is nothing to wait for under reduced motion or in a hidden tab.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function animationPause(milliseconds) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches || document.hidden) return Promise.resolve();
  return sleep(milliseconds);
}
