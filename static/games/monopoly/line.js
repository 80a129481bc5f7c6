// The table's socket, which can be dialled while the page is still asking whether there is a seat.

import { LiveSocket } from "../../shared/live-socket.js";

/** @import { SocketHandlers } from "../../shared/live-socket.js" */

/** @type {{socket: LiveSocket, handlers: SocketHandlers | null, isOpen: boolean} | null} */
let spare = null;

function dial() {
  /** @type {NonNullable<typeof spare>} */
  const line = {
    handlers: null,
    isOpen: false,
    socket: new LiveSocket("/", {
      onOpen() {
        line.isOpen = true;
        line.handlers?.onOpen?.();
      },
      onText: (text) => line.handlers?.onText(text),
      onDown() {
        line.isOpen = false;
        line.handlers?.onDown();
      },
    }),
  };
  return line;
}

/**
 * Saves the next `openLine` its handshake.
 * @returns {() => void} hangs up, unless the line has been taken
 */
export function dialAhead() {
  spare ??= dial();
  return () => {
    spare?.socket.close();
    spare = null;
  };
}

/**
 * No handler is called before this has returned.
 * @param {SocketHandlers} handlers
 */
export function openLine(handlers) {
  const line = spare ?? dial();
  spare = null;
  line.handlers = handlers;
  if (line.isOpen) queueMicrotask(() => handlers.onOpen?.());
  return line.socket;
}
