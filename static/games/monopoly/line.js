// The table's socket, which can be dialled while the page is still asking whether there is a seat.

import { LiveSocket } from "../../shared/live-socket.js";

/** @type {LiveSocket | null} */
let spare = null;

const dial = () => new LiveSocket("/", { onText() {}, onDown() {} });

/**
 * Saves the next `openLine` its handshake.
 * @returns {() => void} hangs up, unless the line has been taken
 */
export function dialAhead() {
  spare ??= dial();
  return () => {
    spare?.close();
    spare = null;
  };
}

/**
 * No handler is called before this has returned.
 * @param {import("../../shared/live-socket.js").SocketHandlers} handlers
 */
export function openLine(handlers) {
  const line = spare ?? dial();
  spare = null;
  line.handlers = handlers;
  if (line.isOpen) queueMicrotask(() => handlers.onOpen?.());
  return line;
}
