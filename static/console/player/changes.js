import { changeList } from "../panels/log.js";
import { card } from "../parts.js";
import { may } from "../session.js";

/** @type {import("../sections.js").PlayerSection} */
export const changes = ({ player }) =>
  may("review") &&
  card("Changes by staff and the operator", null, changeList({ subject: `player:${player.playerId}` }));
