import { smallBoard } from "./small-board.js";

/** @type {import("../../console/kit/games.js").GameConsole} */
export default { stylesheet: "small-board.css", actorNames: { mines_session: "Mines player" }, board: smallBoard };
