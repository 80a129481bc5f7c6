// The connection that holds a seat, and takes it back after a reload or a lost network.

import { parseJson } from "../../shared/json.js";
import { tabStore } from "../../shared/storage.js";
import { openLine } from "./line.js";

/** @import { Message } from "./table.js" */
/** @typedef {{code?: string, values?: object}} Refusal */
/** @typedef {{gameId: string, playerId: string, userId: string, seatToken?: string, ended?: boolean}} Ticket */

const TICKET_KEY = "monopoly.seat";
const REPLY_TIMEOUT_MS = 12_000;
/** Refusals of REJOIN_GAME that another try may change. */
const PASSING = ["busy", "server_error", "too_many_requests"];
const SIGNED_OUT = ["unauthorized", "session_ended"];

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
 * @property {(refusal: Refusal) => void} onLost no seat was had, or it cannot be had back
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
    this.#socket = openLine({
      onOpen: () => {
        this.#socket.send(JSON.stringify(greeting()));
        this.#socket.expectWithin(REPLY_TIMEOUT_MS);
      },
      onText: (text) => this.#receive(parseJson(text)),
      onDown: () => {
        this.#seated = false;
        // A request that may have moved a stake is never repeated unasked.
        if (this.#ticket) handlers.onDown();
        else this.#lose({ code: "monopoly.connection_lost" });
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

  /** @param {Refusal} refusal */
  #lose(refusal) {
    this.abandon();
    this.#handlers.onLost(refusal);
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
      case "ERROR": {
        const { code, values } = message;
        // Taking the seat back unasked would have two tabs pulling it to and fro.
        if (code === "monopoly.seat_taken_over") return this.#lose({ code });
        if (this.#seated) break;
        if (!this.#ticket) return this.#lose({ code, values });
        if (SIGNED_OUT.includes(code)) {
          this.#socket.close();
          return this.#handlers.onSignedOut();
        }
        return PASSING.includes(code) ? this.#socket.reconnect() : this.#lose({ code, values });
      }
    }
    this.#handlers.onMessage(message);
  }
}
