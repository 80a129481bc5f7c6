// What each game asks for, and how its result is shown.

import { COLOR_NAMES, COLORS, colorLabel } from "../color/types.js";
import { die } from "../shared/die.js";
import { h } from "../shared/dom.js";
import { toMinor } from "../shared/money.js";
import { diceRolls, drawnColor, firstSeat, mineCells } from "./draws.js";

/**
 * @typedef {object} Input
 * @property {string} name
 * @property {string} label
 * @property {(text: string) => string} [problem] why the text will not do, or nothing
 * @property {Record<string, string>} [options] makes it a list to choose from
 * @property {string} [initial]
 * @property {boolean} [optional]
 * @property {boolean} [narrow]
 * @property {boolean} [verbatim] spaces around it count
 *
 * @typedef {object} Verifier
 * @property {string} title
 * @property {string} method
 * @property {Input[]} inputs
 * @property {(values: Record<string, string>) => {matches: (reported: string) => boolean, view: Node[]}} compute
 */

const MAX_ROLLS = 10_000;
const TOTAL_DECIMALS = 18;

/**
 * @param {number} min
 * @param {number} max
 */
const wholeFrom = (min, max) => (/** @type {string} */ text) =>
  /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max
    ? ""
    : `Enter a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : " up"}.`;

/** @type {Input[]} */
const SEED = [
  { name: "serverSeed", label: "Server seed" },
  {
    name: "hash",
    label: "Its SHA-256, as shown before the bet (optional)",
    optional: true,
    problem: (text) => (/^[0-9a-f]{64}$/i.test(text) ? "" : "A SHA-256 hash is 64 characters, each 0 to 9 or a to f."),
  },
];
/** @type {Input} */
const CLIENT_SEED = { name: "clientSeed", label: "Client seed", verbatim: true };

/** @type {Record<string, Verifier>} */
export const VERIFIERS = {
  mines: {
    title: "Mines",
    method: "Each bomb takes one of the cells that remain.",
    inputs: [
      ...SEED,
      CLIENT_SEED,
      { name: "nonce", label: "Nonce", narrow: true, initial: "1", problem: wholeFrom(0, Number.MAX_SAFE_INTEGER) },
      { name: "mines", label: "Bombs", narrow: true, initial: "3", problem: wholeFrom(1, 24) },
    ],
    compute({ serverSeed, clientSeed, nonce, mines }) {
      const bombs = mineCells(serverSeed, clientSeed, Number(nonce), Number(mines));
      const cells = Array.from({ length: 25 }, (_, index) =>
        h("span", { class: bombs.includes(index + 1) ? "bomb" : "star" }, index + 1),
      );
      return {
        matches: (reported) => reported.split(",").sort().join() === bombs.map(String).sort().join(),
        view: [
          h("div", { class: "mini-grid", "aria-hidden": true }, cells),
          h("p", {}, "Bombs, in the order drawn: ", h("strong", {}, bombs.join(", "))),
        ],
      };
    },
  },
  color: {
    title: "Color",
    method:
      "The period is the client seed, and one draw picks among the colors that can win. This proves that the draw was fixed before the bets. It cannot prove the totals, which only the server knows.",
    inputs: [
      ...SEED,
      { name: "periodId", label: "Period", narrow: true },
      { name: "drawMode", label: "Rule", narrow: true, options: { lowest_total: "Lowest total", random: "Fair draw" } },
      ...COLORS.map((color) => ({
        name: color,
        label: `Total on ${color}`,
        narrow: true,
        initial: "0",
        problem: (/** @type {string} */ text) =>
          /^\d+(\.\d+)?(e[+-]?\d{1,2})?$/i.test(text) ? "" : "Enter an amount such as 1250.50.",
      })),
    ],
    compute(values) {
      const totals = COLORS.map((color) => toMinor(values[color], TOTAL_DECIMALS));
      const candidates = COLORS.filter(
        (_, index) => values.drawMode === "random" || totals.every((total) => totals[index] <= total),
      );
      const winner = drawnColor(values.serverSeed, values.periodId, candidates);
      const why =
        candidates.length === 1
          ? "It alone had the lowest total."
          : `Drawn from: ${candidates.map((color) => COLOR_NAMES[color]).join(", ")}.`;
      return {
        matches: (reported) => reported === winner,
        view: [h("p", { class: "winner" }, colorLabel(winner)), h("p", { class: "muted" }, why)],
      };
    },
  },
  monopoly: {
    title: "Monopoly",
    method:
      "The client seed is every seat's seed, joined with |. A roll's nonce is its number in the game, and nonce 0 picks who starts at a staked table.",
    inputs: [
      ...SEED,
      CLIENT_SEED,
      { name: "rolls", label: "Rolls", narrow: true, initial: "20", problem: wholeFrom(0, MAX_ROLLS) },
      { name: "seats", label: "Seats, if staked", narrow: true, optional: true, problem: wholeFrom(2, 4) },
    ],
    compute({ serverSeed, clientSeed, rolls, seats }) {
      const dice = diceRolls(serverSeed, clientSeed, Number(rolls));
      const view = [
        h(
          "ol",
          { class: "rolls plain", "aria-label": "Rolls, in order", tabindex: 0 },
          dice.map((face) => h("li", {}, die(face))),
        ),
      ];
      return {
        matches: (reported) => reported === dice.join(""),
        view: seats
          ? [
              h("p", {}, h("strong", {}, `Seat ${firstSeat(serverSeed, clientSeed, Number(seats))}`), " moves first."),
              ...view,
            ]
          : view,
      };
    },
  },
};
