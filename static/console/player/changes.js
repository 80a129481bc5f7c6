import { changeList } from "../panels/log.js";
import { card } from "../parts.js";
import { may } from "../session.js";

/** @type {import("../sections.js").PlayerSection} */
export const changes = async ({ player, place }) =>
  may("review") &&
  card("Changes by staff and the operator", null, await changeList(place, { subject: `player:${player.playerId}` }));
