// Line icons on a 24 by 24 grid, drawn in the colour of the text around them.

import { svg } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Z";

const PATHS = {
  alert: "M12 4 2.8 19.5h18.4ZM12 10v4m0 2.8v.1",
  back: "M19 12H5m6-6-6 6 6 6",
  bolt: "M13 3 5 13.5h6L10.5 21 19 10h-6Z",
  book: "M12 6.5C10 5 7 4.5 3.5 5v13.5c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5Zm0 0V20",
  chart: "M4 4v16h16M8.5 16v-4m4.5 4V8m4.5 8v-6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  circle: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14Z",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "m6 6 12 12M18 6 6 18",
  copy: "M9 9h11v11H9ZM5.5 15H4V4h11v1.5",
  diamond: "m12 3.5 8 8.5-8 8.5L4 12Z",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  expand: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  gift: "M4 8h16v4H4Zm1.5 4v8h13v-8M12 8v12m0-12C11 3 6 3.5 7.5 8M12 8c1-5 6-4.5 4.5 0",
  globe: `${RING}M3 12h18M12 3c-4.5 4.5-4.5 13.5 0 18 4.5-4.5 4.5-13.5 0-18Z`,
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8m0 3v.1`,
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5m0-4v4h4M12 8v4l3 2",
  info: `${RING}M12 11v5.5m0-8.7v.1`,
  link: "M10 14a4 4 0 0 0 5.7 0l3-3A4 4 0 0 0 13 5.3l-1 1M14 10a4 4 0 0 0-5.7 0l-3 3a4 4 0 0 0 5.7 5.7l1-1",
  lock: "M5.5 11h13v9h-13ZM8 11V8a4 4 0 0 1 8 0v3",
  login: "M14 4h5v16h-5M4 12h10m-4-4 4 4-4 4",
  logout: "M10 4H5v16h5m0-8h10m-4-4 4 4-4 4",
  menu: "M4 7h16M4 12h16M4 17h16",
  music: "M9 17.5V6l10-2v11.5M9 17.5a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0Zm10-2a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0Z",
  pause: "M8.5 5v14m7-14v14",
  pencil: "m4 20 1-4.5L16 4.5 19.5 8l-11 11ZM13.5 7l3.5 3.5",
  play: "M7.5 5v14L19 12Z",
  plus: "M12 5v14M5 12h14",
  receipt: "M6 3.5h12v17l-3-2-3 2-3-2-3 2ZM9.5 8.5h5m-5 4h5",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13Zm5 11.5L20 20",
  send: "M20 4 3.5 10.5l7 3 3 7Zm0 0-9.5 9.5",
  shield: "m12 3 7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6Zm-3.2 9 2.3 2.3 4.2-4.5",
  shrink: "M9 4v5H4m16 0h-5V4m0 16v-5h5M4 15h5v5",
  sliders: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4.5v5m-6 5v5",
  sound: "M4 9.5v5h3.5L12 19V5L7.5 9.5ZM15.5 9a4.2 4.2 0 0 1 0 6m2.7-8.7a8 8 0 0 1 0 11.4",
  triangle: "M12 4.5 20 18.5H4Z",
  trophy: "M7.5 4h9v5.5a4.5 4.5 0 0 1-9 0Zm0 2H4c0 3 1 5 4 5.5M16.5 6H20c0 3-1 5-4 5.5M12 14v6m-4 0h8",
  user: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM4.5 20c1-3.5 4-5 7.5-5s6.5 1.5 7.5 5",
  users:
    "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7ZM2.5 19.5C3.5 16.5 6 15 9 15s5.5 1.5 6.5 4.5M16 5.3a3.5 3.5 0 0 1 0 6.4m2.3 3.8c1.5.7 2.7 2 3.2 4",
  wallet: "M4 7v10a2 2 0 0 0 2 2h14V9H6a2 2 0 0 1 0-4h11m-1 9h.1",
};

/** These point along the line of text, so they turn round with it. */
const DIRECTED = ["back", "login", "logout", "send"];

/** @typedef {keyof typeof PATHS} IconName */

/**
 * A decorative icon: the control that holds it supplies the name.
 * @param {IconName} name
 */
export function icon(name) {
  const classes = DIRECTED.includes(name) ? "icon directed" : "icon";
  return svg("svg", { class: classes, viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}

/** Puts an icon at the start of each element of the page's HTML that has `data-icon`. */
export function drawIcons() {
  for (const element of document.querySelectorAll("[data-icon]")) {
    element.prepend(icon(/** @type {IconName} */ (element.getAttribute("data-icon"))));
    element.removeAttribute("data-icon");
  }
}
