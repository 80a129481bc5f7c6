// A table as this player knows it, kept up to date from the server's messages.

import { formatAmount, leftToRight, toMinor } from "../../shared/money.js";
import { formatNumber, t } from "../../shared/text.js";
import { shownName } from "./names.js";

/** @import { Currency, Decimal } from "../../shared/money.js" */

/**
 * @typedef {object} Player
 * @property {string} id
 * @property {string} name
 * @property {string} colorCode
 * @property {Decimal} poolAmt
 * @property {string[]} ownedBlocks
 * @property {number} position
 * @property {boolean} connected
 * @property {boolean} [bot]
 *
 * @typedef {{name: string, price?: Decimal, rent?: Decimal, cornerBlock: boolean}} Block
 * @typedef {{type: "BUY_OR_PASS", playerId: string, block: Block} | {type: "INSUFFICIENT_FUNDS", playerId: string, rentAmount: Decimal}} Pending
 * @typedef {{id: string, name: string, bot?: boolean, reason: import("./exits.js").OutReason}} Exit
 * @typedef {{type: string} & Record<string, any>} Message
 */

export const MAX_SEATS = 4;
/** What landing on the first corner pays, and on any other costs. */
export const CORNER_CASH = 100;
export const TOKEN_COLORS = {
  coral: "#ff7d8a",
  sky: "#8fb0ff",
  mint: "#3fdc94",
  gold: "#ffcb5c",
  lilac: "#c09bff",
  ice: "#6fe3f0",
};

/** @param {Decimal | undefined} amount table cash, which is a score and not wallet money */
export const cents = (amount) => toMinor(amount ?? 0, 2);

/** @param {bigint | Decimal | undefined} cash */
export function formatCash(cash) {
  const minor = typeof cash === "bigint" ? cash : cents(cash);
  const size = minor < 0n ? -minor : minor;
  const amount = size % 100n === 0n ? formatNumber(size / 100n) : formatAmount(size, 2);
  // Signs have no direction of their own, and would change sides with the words around them.
  return leftToRight(minor < 0n ? t("monopoly.cash.negative", { amount }) : t("monopoly.cash.positive", { amount }));
}

/** @param {Decimal | undefined} amount a price or a rent, to which the bank adds 1% */
export const withFee = (amount) => (cents(amount) * 101n) / 100n;

/** @param {Block} block half its price, less the bank's 1% */
export const saleProceeds = (block) => (cents(block.price) * 99n) / 200n;

export class Table {
  gameId = "";
  creatorId = "";
  started = false;
  ended = false;
  isPublic = false;
  isQuick = false;
  /** @type {string | null} */ startsAt = null;
  /** @type {Block[]} */ board = [];
  /** @type {Player[]} those still in the game */ players = [];
  /** @type {Exit[]} first out first */ out = [];
  /** @type {string | null} */ currentId = null;
  /** @type {Pending | null} */ pending = null;
  /** @type {string | null} */ turnEndsAt = null;
  /** @type {Currency | null} null at a free table */ currency = null;
  /** @type {number | null} */ lastRoll = null;
  hasRolled = false;
  stake = "0";
  /** @type {import("./split.js").Split["split"]} */ split = {};
  hashedServerSeed = "";
  /** @type {Map<string, string>} */
  #colors = new Map();
  #currencyOf;

  /**
   * @param {string} myId
   * @param {(code: string) => Currency} currencyOf
   */
  constructor(myId, currencyOf) {
    this.myId = myId;
    this.#currencyOf = currencyOf;
  }

  get me() {
    return this.player(this.myId);
  }

  /** When a quick match starts by itself. It waits for a player who is away. */
  get countdownEndsAt() {
    const runs = !this.started && !this.ended && this.players.length > 1 && this.players.every((it) => it.connected);
    return runs ? this.startsAt : null;
  }

  get myExit() {
    return this.out.find(({ id }) => id === this.myId);
  }

  /** The place taken by going out, or that leaving now would take. */
  get myPlace() {
    return this.players.length + this.out.length - this.#outBeforeMe;
  }

  /** What that place pays. */
  get myPrize() {
    return this.currency ? this.split[this.players.length + this.out.length][this.#outBeforeMe] : "0";
  }

  get #outBeforeMe() {
    return this.myExit ? this.out.indexOf(this.myExit) : this.out.length;
  }

  /** @param {string | null} id */
  player(id) {
    return this.players.find((player) => player.id === id);
  }

  /** @param {string} id */
  seatOf(id) {
    return this.player(id) ?? this.out.find((player) => player.id === id);
  }

  /** @param {string} id */
  nameOf(id) {
    const seat = this.seatOf(id);
    return seat ? shownName(seat) : t("monopoly.player.unknown");
  }

  /** @param {Block} block */
  ownerOf(block) {
    return this.players.find((player) => player.ownedBlocks.includes(block.name));
  }

  get myBlocks() {
    return this.board.filter((block) => this.me?.ownedBlocks.includes(block.name));
  }

  /** @param {string} id */
  colorOf(id) {
    return this.#colors.get(id) ?? "#a6b0cf";
  }

  /** @param {Message} message */
  apply(message) {
    const before = this.players;
    const exit = (/** @type {Player} */ { id, name, bot }) => ({ id, name, bot, reason: message.outReason ?? "bankrupt" });
    this.gameId ||= message.gameId ?? "";
    this.isPublic = message.public ?? this.isPublic;
    this.isQuick = message.quick ?? this.isQuick;
    this.startsAt = message.startsAt ?? this.startsAt;
    this.board = message.board ?? this.board;
    this.creatorId = message.creatorId ?? this.creatorId;
    if (message.currency) this.currency = this.#currencyOf(message.currency);
    this.split = message.split ?? this.split;
    this.stake = message.playerStake ?? this.stake;
    this.hashedServerSeed = message.hashedServerSeed ?? this.hashedServerSeed;
    this.turnEndsAt = message.turnEndsAt ?? this.turnEndsAt;
    /** @type {(Player | undefined)[]} */
    const changed = [message.player, message.payer, message.owner];
    this.players =
      message.players ?? before.map((player) => changed.find((update) => update?.id === player.id) ?? player);
    if (this.started) this.out.push(...before.filter(({ id }) => !this.player(id)).map(exit));

    switch (message.type) {
      case "GAME_CREATED":
        this.players = [message.player];
        this.creatorId = message.player.id;
        break;
      case "GAME_STATE":
        this.started = message.started;
        this.currentId = message.currentPlayer?.id ?? null;
        this.pending = message.pending;
        this.hasRolled = message.pending !== null;
        this.lastRoll = message.lastRoll?.diceRoll ?? null;
        this.out = message.eliminated.map((/** @type {Message} */ seat) => ({
          id: seat.playerId,
          name: seat.playerName,
          bot: seat.bot,
          reason: seat.outReason ?? "bankrupt",
        }));
        break;
      case "GAME_STARTED":
      case "NEXT_TURN":
        this.started = true;
        this.currentId = message.currentPlayer.id;
        this.pending = null;
        this.hasRolled = false;
        break;
      case "DICE_ROLLED":
        this.lastRoll = message.diceRoll;
        this.hasRolled = true;
        break;
      case "BUY_OR_PASS":
      case "INSUFFICIENT_FUNDS":
        this.pending = /** @type {Pending} */ ({ ...message, playerId: this.myId });
        break;
      case "PROPERTY_BOUGHT":
      case "PROPERTY_PASSED":
      case "RENT_PAID":
      case "PLAYER_BANKRUPT":
        this.pending = null;
        break;
      case "GAME_ENDED":
        this.ended = true;
        this.pending = this.currentId = this.turnEndsAt = null;
    }
    this.#assignColors();
  }

  /** Other clients may ask for any colour. Only ours are sure to be distinct and readable, so the rest get a spare one. */
  #assignColors() {
    if (!this.started) this.#colors.clear();
    for (const { id, colorCode } of this.players) {
      if (this.#colors.has(id)) continue;
      const spare = Object.values(TOKEN_COLORS).filter((color) => ![...this.#colors.values()].includes(color));
      this.#colors.set(id, spare.find((color) => color === colorCode.toLowerCase()) ?? spare[0]);
    }
  }
}
