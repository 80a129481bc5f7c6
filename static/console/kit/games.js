// The games, and what each adds to the console with its console.js.

import { h } from "../../shared/dom.js";
import { loadGameModule } from "../../shared/games.js";
import { servedSite } from "../../shared/site.js";
import { currenciesOf } from "./format.js";

/** @import { Child } from "../../shared/dom.js" */
/** @import { Fact, Visit } from "./types.js" */

/**
 * @typedef {object} GameConsole the default export
 * @property {string} [stylesheet] a file in the game's folder
 * @property {Record<string, string>} [actorNames] by actor kind
 * @property {(actor: {id: string, state: any}) => string | undefined} [sharedRoundOf] the id of the one that an actor runs
 * @property {(board: any) => Child} [board] draws a timeline's `board`
 * @property {(inputs: Record<string, string>) => boolean} [canVerify] whether a seed check's inputs have a result
 * @property {{choice: string, noChoice: string, voiding: string}} [sharedRoundWords] the title of a stake's `choice`,
 *   what stands for a missing one, and what a void does
 * @property {(visit: Visit, fileSettings: Fact[]) => Promise<Child>} [settings] a card for the Controls panel
 * @property {(days: Record<string, string>) => Child} [report] a card for the Reports panel, given its `from` and `to`
 * @property {Record<string, string>} [logWords] for the change log, by "field" or "field=value"
 */

const TONES = ["green", "purple", "blue", "red", "teal", "orange"];

/** @type {(import("../../shared/games.js").Game & {tone: string, console: GameConsole | null})[]} in lobby order */
export let games = [];

export async function loadGames() {
  if (games.length > 0) return;
  const modules = await Promise.all(servedSite.games.map((game) => loadGameModule(game, "console.js")));
  games = servedSite.games.map((game, index) => ({ ...game, tone: TONES[index % TONES.length], console: modules[index] }));
}

/** @param {string | null} id */
export const gameOf = (id) => games.find((game) => game.id === id);

/** @param {string} id of a game that the server may no longer have */
export const gameName = (id) => gameOf(id)?.name ?? id;

/** @type {(row: {game: string | null, currency: string}) => Node} the game after a dot of its colour, or a total's currency */
export const gameOrTotal = ({ game, currency }) =>
  game ? h("span", { class: `key ${gameOf(game)?.tone ?? "grey"}` }, gameName(game)) : h("span", { class: "total" }, currency);

/**
 * For each currency its total, and then its games in lobby order.
 * @template {{game: string | null, currency: string}} Row
 * @param {Row[]} rows
 * @param {(own: Row[]) => Row} totalOf
 */
export function withTotals(rows, totalOf) {
  const place = (/** @type {Row} */ row) => games.findIndex(({ id }) => id === row.game);
  return currenciesOf(rows).flatMap((currency) => {
    const own = rows.filter((row) => row.currency === currency).sort((a, b) => place(a) - place(b));
    return [totalOf(own), ...own];
  });
}

/** @param {typeof games} some such as "A and B" */
export const listNames = (some) => new Intl.ListFormat("en-GB").format(some.map(({ name }) => name));

/** The kinds of timeline that stakes belong to. */
export const roundKinds = () => [...new Set(["round", ...games.flatMap(({ sharedRound }) => sharedRound ?? [])])];

/** @param {string} kind */
export function actorKind(kind) {
  const game = games.find((game) => game.console?.actorNames?.[kind]);
  const plain = kind === "wallet" ? { name: "Wallet", tone: "gold" } : { name: kind, tone: "grey" };
  return { game, name: game?.console?.actorNames?.[kind] ?? plain.name, tone: game?.tone ?? plain.tone };
}
