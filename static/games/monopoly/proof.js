// What this browser saw of a game while its seed was sealed, held against what is revealed at the end.

import { Proofs } from "../../shared/proof.js";
import { browserStore } from "../../shared/storage.js";
import { t } from "../../shared/text.js";
import { draws } from "../../verify/draws.js";
import verifier from "./verify.js";

/** @import { Message } from "./table.js" */

/**
 * @typedef {object} Seen from one seat
 * @property {string} rolls a face for each roll, or a space for one that was missed
 * @property {string[]} seeds this seat's, of which the dice must use one
 * @property {number} [firstSeat] set if the start was seen
 */

const KEY = "monopoly.seen";
const SEATS_KEPT = 50;
const MAX_ROLLS = 10_000;

const proofs = new Proofs("monopoly", verifier);
/** @type {Map<string, string>} the hashes of the public tables on offer, at one of which a quick match may sit */
let listed = new Map();

/** @returns {Map<string, Seen>} */
const allSeen = () => new Map(browserStore.get(KEY) ?? []);

/** @param {{gameId: string, hashedServerSeed: string}} room */
export const rememberRoom = (room) => proofs.remember(room.gameId, { hash: room.hashedServerSeed });

/** @param {{gameId: string, hashedServerSeed: string}[]} rooms */
export const rememberListed = (rooms) => (listed = new Map(rooms.map((room) => [room.gameId, room.hashedServerSeed])));

/** Takes notes for one seat. */
export class Witness {
  #gameId = "";
  #playerId;
  #joinSeed;
  #rollCount = 0;

  /**
   * @param {string} playerId
   * @param {string} [joinSeed] unless the seat is being resumed
   */
  constructor(playerId, joinSeed) {
    this.#playerId = playerId;
    this.#joinSeed = joinSeed;
  }

  /** @param {Message} message */
  hear(message) {
    const { type, gameId, hashedServerSeed } = message;
    if (!this.#gameId && hashedServerSeed) {
      this.#gameId = gameId;
      rememberRoom({ gameId, hashedServerSeed: listed.get(gameId) ?? hashedServerSeed });
      if (this.#joinSeed) this.sentSeed(this.#joinSeed, true);
    }
    if (type === "GAME_STATE") this.#rollCount = Math.min(Number(message.rollCount), MAX_ROLLS);
    if (type === "GAME_STARTED") {
      const firstSeat = message.players.findIndex((/** @type {Message} */ { id }) => id === message.currentPlayer.id);
      this.#note(() => ({ firstSeat }));
    }
    if (type !== "DICE_ROLLED") return;
    const index = this.#rollCount++;
    this.#note(({ rolls }) => {
      // A roll that is shown twice with two faces can match no seed.
      const face = [" ", String(message.diceRoll)].includes(rolls[index] ?? " ") ? message.diceRoll : 0;
      return { rolls: rolls.padEnd(index).slice(0, index) + face + rolls.slice(index + 1) };
    });
  }

  /**
   * @param {string} seed
   * @param {boolean} replaces false if the game may start by itself before this one arrives
   */
  sentSeed(seed, replaces) {
    this.#note(({ seeds }) => ({ seeds: replaces ? [seed] : seeds.length > 0 ? [...seeds, seed] : [] }));
  }

  /** @param {(seen: Seen) => Partial<Seen>} change */
  #note(change) {
    const [all, key] = [allSeen(), `${this.#gameId} ${this.#playerId}`];
    const seen = all.get(key) ?? { rolls: "", seeds: [] };
    browserStore.set(KEY, [...all.set(key, { ...seen, ...change(seen) })].slice(-SEATS_KEPT));
  }
}

/**
 * @param {Record<string, any>} ending a GAME_ENDED, or a game of the history
 * @param {string} playerId
 */
export function proofOf({ gameId, fairness, currency }, playerId) {
  const { serverSeed = "", hashedServerSeed: hash = "", clientSeed = "", rolls = [], seats = 2 } = fairness ?? {};
  const seen = allSeen().get(`${gameId} ${playerId}`) ?? { rolls: "", seeds: [] };
  const length = Math.max(rolls.length, seen.rolls.length);
  const faces = Array.from({ length }, (_, index) => seen.rolls[index]?.trim() || rolls[index]);
  const sawStart = seen.firstSeat !== undefined;
  const objection =
    sawStart && seen.seeds.length > 0 && !seen.seeds.some((seed) => clientSeed.split("|").includes(seed))
      ? t("monopoly.proof.otherSeed")
      : sawStart && currency && seen.firstSeat !== draws(serverSeed, clientSeed, 0)(Math.max(1, Number(seats) || 1))
        ? t("monopoly.proof.otherStarter")
        : undefined;
  const revealed = { serverSeed, hash, clientSeed, rolls: length, seats: currency ? seats : "", reported: faces.join("") };
  return proofs.check(gameId, revealed, objection);
}
