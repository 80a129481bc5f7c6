// Brief messages at the foot of the screen, also read out by screen readers.

import { h } from "./dom.js";
import { withLocalTimes } from "./time.js";
import { notice } from "./widgets.js";

const MAX_SHOWN = 3;
const SHOWN_MS = { info: 3500, good: 3500, warn: 7000, bad: 7000 };

const tray = h("div", { class: "toasts", popover: "manual", role: "status" });
document.body.append(tray);

/**
 * @param {string} text
 * @param {import("./widgets.js").Tone} [tone]
 */
export function toast(text, tone = "info") {
  const message = withLocalTimes(text);
  for (const shown of [...tray.children]) if (shown.textContent === message) shown.remove();
  if (tray.children.length >= MAX_SHOWN) tray.firstElementChild?.remove();
  // Showing it afresh lifts the tray above any dialog opened since.
  tray.togglePopover?.(false);
  tray.togglePopover?.(true);
  const element = tray.appendChild(notice(tone, message));
  setTimeout(() => element.remove(), SHOWN_MS[tone]);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const toastError = (error) => toast(messageOf(error), "bad");
