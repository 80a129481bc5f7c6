// Pauses, reports, search and timelines come from the server's list of games. This adds what only Dice knows.

/** @type {import("/console/kit/games.js").GameConsole} */
export default { actorNames: { dice_player: "Dice player" } };
