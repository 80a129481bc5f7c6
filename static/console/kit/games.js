// The games, and what each adds to the console with its console.js.

import { api } from "../../shared/api.js";
import { loadGameModule } from "../../shared/games.js";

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
  /** @type {typeof games} */
  const listed = (await api("/api/site")).games;
  const modules = await Promise.all(listed.map((game) => loadGameModule(game, "console.js")));
  games = listed.map((game, index) => ({ ...game, tone: TONES[index % TONES.length], console: modules[index] }));
}

/** @param {string | null} id */
export const gameOf = (id) => games.find((game) => game.id === id);

/** @param {string} id of a game that the server may no longer have */
export const gameName = (id) => gameOf(id)?.name ?? id;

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
