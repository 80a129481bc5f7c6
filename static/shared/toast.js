// Brief messages at the foot of the screen, also read out by screen readers.

import { h } from "./dom.js";
import { isConsole } from "./language.js";
import { wordsFor } from "./refusal-words.js";
import { withLocalTimes } from "./time.js";
import { notice } from "./widgets.js";

const MAX_SHOWN = 3;
const SHOWN_MS = { info: 3500, good: 3500, warn: 7000, bad: 7000 };

const tray = h("div", { class: "toasts", role: "status" });
document.body.append(tray);

/**
 * @param {string} text
 * @param {import("./widgets.js").Tone} [tone]
 */
export function toast(text, tone = "info") {
  const message = isConsole ? withLocalTimes(text) : text;
  for (const shown of [...tray.children]) if (shown.textContent === message) shown.remove();
  if (tray.children.length >= MAX_SHOWN) tray.firstElementChild?.remove();
  const element = tray.appendChild(notice(tone, message));
  setTimeout(() => element.remove(), SHOWN_MS[tone]);
}

/**
 * For a player, words in their language. Staff read the server's own message.
 * @param {unknown} error
 */
export function messageOf(error) {
  if (!isConsole) return wordsFor(error);
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export const toastError = (error) => toast(messageOf(error), "bad");
