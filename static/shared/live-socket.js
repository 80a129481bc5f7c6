// A WebSocket that comes back by itself.

const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 5000;
const OPEN_TIMEOUT_MS = 10_000;
/** A connection that lasted this long starts the back-off afresh. */
const STEADY_MS = 5000;

/** @typedef {{onOpen?: () => void, onText: (text: string) => void, onDown: (closeCode?: number) => void}} SocketHandlers */

export class LiveSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #url;
  #retryMs = FIRST_RETRY_MS;
  #openedAt = Infinity;
  #timer = 0;
  #listeners = new AbortController();

  /**
   * @param {string} path
   * @param {SocketHandlers & {protocols?: string[]}} handlers
   */
  constructor(path, handlers) {
    this.#url = `${location.origin.replace(/^http/, "ws")}${path}`;
    this.handlers = handlers;
    const { signal } = this.#listeners;
    addEventListener("offline", () => this.reconnect(), { signal });
    addEventListener("online", () => this.#socket ?? this.#connect(), { signal });
    this.#connect();
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /**
   * Nothing is queued: a move made on a stale screen must not be sent later.
   * @param {string} text
   * @returns {boolean} false when the connection is down
   */
  send(text) {
    if (this.isOpen) this.#socket?.send(text);
    return this.isOpen;
  }

  /**
   * Treats the connection as dead unless something arrives in time. Browsers can take minutes to notice.
   * @param {number} milliseconds
   */
  expectWithin(milliseconds) {
    if (this.#socket) this.#schedule(() => this.reconnect(), milliseconds);
  }

  /**
   * Drops the connection and makes another.
   * @param {number} [closeCode] if it has closed already
   */
  reconnect(closeCode) {
    if (performance.now() - this.#openedAt > STEADY_MS) this.#retryMs = FIRST_RETRY_MS;
    this.#drop();
    // The jitter spreads out the crowd that returns after a server restart.
    this.#schedule(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    this.handlers.onDown(closeCode);
  }

  close() {
    this.#listeners.abort();
    this.#drop();
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.#url, this.handlers.protocols));
    this.expectWithin(OPEN_TIMEOUT_MS);
    socket.onopen = () => {
      this.#openedAt = performance.now();
      this.#deliver(() => this.handlers.onOpen?.());
    };
    socket.onmessage = (event) => {
      clearTimeout(this.#timer);
      this.#deliver(() => this.handlers.onText(event.data));
    };
    socket.onclose = ({ code }) => this.reconnect(code);
  }

  /** @param {() => void} handler */
  #deliver(handler) {
    try {
      handler();
    } catch (error) {
      // The silence that follows is our own fault, and no reason to reconnect.
      if (this.#socket) clearTimeout(this.#timer);
      throw error;
    }
  }

  #drop() {
    clearTimeout(this.#timer);
    this.#openedAt = Infinity;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /**
   * @param {() => void} action
   * @param {number} milliseconds
   */
  #schedule(action, milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }
}
