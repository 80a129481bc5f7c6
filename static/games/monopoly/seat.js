// The connection that holds a seat, and takes it back after a reload or a lost network.

import { parseJson } from "../../shared/json.js";
import { LiveSocket } from "../../shared/live-socket.js";
import { tabStore } from "../../shared/storage.js";

/** @import { Message } from "./table.js" */
/** @typedef {{gameId: string, playerId: string, userId: string, seatToken?: string, ended?: boolean}} Ticket */

const TICKET_KEY = "monopoly.seat";
const REPLY_TIMEOUT_MS = 12_000;
/** Refusals of REJOIN_GAME that another try would not change, and what they mean to the player. */
const GONE = new Map([
  ["Game not found", "That table has closed."],
  ["Invalid seat token", "You were away too long, so your seat at the waiting table was freed. Any stake goes back to you."],
  ["This account has no seat at this table", "You no longer have a seat at that table. Any stake went back to you."],
  ["This seat has been given up", "You are no longer in that game."],
  ["This seat has reconnected too many times", "Your seat has lost its connection too often to be taken back."],
]);
const TAKEN_OVER = "This seat was resumed on another connection";

/**
 * This tab's seat is resumed unasked. The account's others are only offered, since another tab may still be playing.
 * @param {string} userId
 * @returns {Ticket | null}
 */
export function storedTicket(userId) {
  const ticket = tabStore.get(TICKET_KEY);
  return ticket?.userId === userId ? ticket : null;
}

/**
 * @typedef {object} SeatHandlers
 * @property {(message: Message) => void} onMessage
 * @property {() => void} onSeated a new seat, and not one resumed
 * @property {() => void} onDown
 * @property {() => void} onSignedOut the seat waits, for its grace, for the player to sign in again
 * @property {(reason: string) => void} onLost no seat was had, or it cannot be had back
 */

export class Seat {
  #socket;
  #handlers;
  #userId;
  #ticket;
  #seated = false;

  /**
   * @param {import("../../shell/session.js").Session} session
   * @param {{request: object} | {ticket: Ticket}} how a request for a seat, or one held before
   * @param {SeatHandlers} handlers
   */
  constructor({ token, user }, how, handlers) {
    this.#userId = user.userId;
    this.#handlers = handlers;
    this.#ticket = "ticket" in how ? how.ticket : null;
    if (this.#ticket) tabStore.set(TICKET_KEY, this.#ticket);
    const greeting = () => {
      if (!this.#ticket) return "request" in how && { ...how.request, token };
      const { gameId, playerId, seatToken } = this.#ticket;
      return { type: "REJOIN_GAME", gameId, playerId, seatToken, token, watch: true };
    };
    this.#socket = new LiveSocket("/", {
      onOpen: () => this.#socket.send(JSON.stringify(greeting())),
      onText: (text) => this.#receive(parseJson(text)),
      onDown: () => {
        this.#seated = false;
        // A request that may have moved a stake is never repeated unasked.
        if (this.#ticket) handlers.onDown();
        else this.#lose("The connection was lost before you had a seat. Please try again.");
      },
    });
  }

  /**
   * @param {string} type
   * @param {object} [fields]
   * @returns {boolean} false when the connection is down
   */
  send(type, fields) {
    if (!this.#seated || !this.#ticket) return false;
    this.#socket.expectWithin(REPLY_TIMEOUT_MS);
    return this.#socket.send(
      JSON.stringify({ type, gameId: this.#ticket.gameId, playerId: this.#ticket.playerId, ...fields }),
    );
  }

  /** @param {number} milliseconds by when the server must have spoken, since it moves for a silent player */
  expectNews(milliseconds) {
    this.#socket.expectWithin(milliseconds + REPLY_TIMEOUT_MS);
  }

  /** Hangs up and forgets the seat. */
  abandon() {
    this.#socket.close();
    tabStore.set(TICKET_KEY, null);
  }

  /** @param {string} reason */
  #lose(reason) {
    this.abandon();
    this.#handlers.onLost(reason);
  }

  /** @param {Message} message */
  #receive(message) {
    switch (message.type) {
      case "CONNECTION_ESTABLISHED":
        return this.#socket.expectWithin(REPLY_TIMEOUT_MS);
      case "SEAT":
        this.#ticket = {
          gameId: message.gameId,
          playerId: message.playerId,
          seatToken: message.seatToken,
          userId: this.#userId,
        };
        tabStore.set(TICKET_KEY, this.#ticket);
        this.#seated = true;
        return this.#handlers.onSeated();
      case "GAME_STATE":
        this.#seated = true;
        break;
      case "GAME_ENDED":
        // This tab keeps its ticket, so that a reload shows the standings again.
        this.#socket.close();
        this.#seated = false;
        tabStore.set(TICKET_KEY, { ...this.#ticket, ended: true });
        break;
      case "ERROR":
        // Taking the seat back unasked would have two tabs pulling it to and fro.
        if (message.message === TAKEN_OVER) return this.#lose("You are now playing this seat in another tab or on another device.");
        if (this.#seated) break;
        if (!this.#ticket) return this.#lose(message.message);
        if (message.message.startsWith("Unauthorized")) {
          this.#socket.close();
          return this.#handlers.onSignedOut();
        }
        return GONE.has(message.message) ? this.#lose(GONE.get(message.message) ?? "") : this.#socket.reconnect();
    }
    this.#handlers.onMessage(message);
  }
}
