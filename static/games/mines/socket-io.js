// The part of Socket.IO 4 that Mines uses: one namespace, text events and acks, over a WebSocket.

import { parseJson } from "../../shared/json.js";
import { LiveSocket } from "../../shared/live-socket.js";

const ACK_TIMEOUT_MS = 15_000;
/** Engine.IO's type, then for a message Socket.IO's type and an ack id, then JSON. */
const FRAME = /^(4\d|\d)(\d*)(.*)$/s;
const [OPEN, CLOSE, PING, PONG, CONNECT, DISCONNECT, EVENT, ACK, CONNECT_ERROR] = [
  "0",
  "1",
  "2",
  "3",
  "40",
  "41",
  "42",
  "43",
  "44",
];

export class ConnectionLost extends Error {
  code = "mines.connection_lost";
}

/** The server's "no" to a call. */
export class Refused extends Error {
  /** @param {{error: string, code?: string, values?: Record<string, string | number>}} ack */
  constructor({ error, code, values }) {
    super(error);
    this.code = code;
    this.values = values;
  }
}

/**
 * @typedef {object} Handlers
 * @property {() => void} onConnecting may make up to three reads with `call`, which leave with the connect packet
 * @property {() => void} onDown
 * @property {() => void} onRefused
 * @property {Record<string, (data: any) => void>} events
 */

export class SocketIo {
  #path;
  #socket;
  /** @type {{auth: object, handlers: Handlers} | null} */
  #client = null;
  /** @type {"opening" | "open" | "closed"} how far the transport has got while it waits for `connect` */
  #early = "opening";
  #connected = false;
  #silenceMs = ACK_TIMEOUT_MS;
  #nextAckId = 0;
  /** @type {Record<number, string> | null} by ack id, while the connect packet is being put together */
  #firstCalls = null;
  /** @type {Map<number, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();

  /**
   * Opens the transport, which needs no token, so that it is ready by the time that the player is known.
   * @param {Record<string, string>} query
   */
  constructor(query) {
    this.#path = `/socket.io/?${new URLSearchParams({ EIO: "4", transport: "websocket", ...query })}`;
    this.#socket = this.#open();
  }

  /**
   * Signs in, now and after each reconnection.
   * @param {object} auth
   * @param {Handlers} handlers
   */
  connect(auth, handlers) {
    this.#client = { auth, handlers };
    if (this.#early === "open") this.#signIn();
    if (this.#early === "closed") this.#socket = this.#open();
  }

  /**
   * @param {string} action
   * @param {object} [payload]
   * @returns {Promise<any>} the ack, unless it is a refusal, which is thrown
   */
  call(action, payload) {
    return new Promise((resolve, reject) => {
      const id = this.#nextAckId++;
      const frame = EVENT + id + JSON.stringify(["gameService", { action, payload }]);
      if (this.#firstCalls) this.#firstCalls[id] = action;
      else if (!this.#connected || !this.#socket.send(frame)) return reject(new ConnectionLost());
      this.#waiting.set(id, { resolve, reject });
      setTimeout(() => this.#waiting.has(id) && this.reconnect(), ACK_TIMEOUT_MS);
    });
  }

  /**
   * @param {string} event
   * @param {unknown} data
   */
  emit(event, data) {
    if (this.#connected) this.#socket.send(EVENT + JSON.stringify([event, data]));
  }

  reconnect() {
    this.#socket.reconnect();
  }

  close() {
    this.#socket.close();
  }

  #open() {
    return new LiveSocket(this.#path, { onText: (text) => this.#receive(text), onDown: () => this.#down() });
  }

  #signIn() {
    this.#early = "open";
    if (!this.#client) return;
    const calls = (this.#firstCalls = {});
    this.#client.handlers.onConnecting();
    this.#firstCalls = null;
    this.#socket.send(CONNECT + JSON.stringify({ ...this.#client.auth, calls }));
  }

  /** @param {string} text */
  #receive(text) {
    const [, type, id, json] = FRAME.exec(text) ?? [];
    const data = json ? parseJson(json) : undefined;
    if (type === OPEN) this.#silenceMs = data.pingInterval + data.pingTimeout;
    this.#socket.expectWithin(this.#silenceMs);
    switch (type) {
      case OPEN:
        return this.#signIn();
      case PING:
        return this.#socket.send(PONG);
      case CONNECT:
        this.#connected = true;
        return;
      case CONNECT_ERROR:
        this.reconnect();
        return this.#client?.handlers.onRefused();
      case EVENT:
        return this.#client?.handlers.events[data[0]]?.(data[1]);
      case ACK:
        if (data[0]?.error) this.#waiting.get(Number(id))?.reject(new Refused(data[0]));
        else this.#waiting.get(Number(id))?.resolve(data[0]);
        return this.#waiting.delete(Number(id));
      case CLOSE:
      case DISCONNECT:
        return this.reconnect();
    }
  }

  #down() {
    this.#connected = false;
    for (const { reject } of this.#waiting.values()) reject(new ConnectionLost());
    this.#waiting.clear();
    if (this.#client) return this.#client.handlers.onDown();
    // Nobody may ever sign in, as after a dead link.
    this.#early = "closed";
    this.close();
  }
}
