// The chat, and the sign that it has lines which the player has not seen.

import { byId, fill, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { append, who } from "./event-log.js";

/** @import { Message, Table } from "./table.js" */

const chat = byId("chat");
const sign = byId("unread");
let unread = 0;
/** The time of the newest line so far, which tells the new lines of a reconnection from the old. */
let newest = "";

const newestLineWatch = new IntersectionObserver(
  (entries) => {
    if (entries.at(-1)?.isIntersecting) unread = 0;
    renderSign();
  },
  { threshold: 0.5 },
);

sign.addEventListener("click", () => {
  chat.scrollTop = chat.scrollHeight;
  byId("chat-form").scrollIntoView({ block: "nearest" });
});

export function clearChat() {
  fill(chat);
  unread = 0;
  newest = "";
  renderSign();
}

/**
 * @param {Table} table
 * @param {Message} message already applied to the table
 */
export function recordChat(table, message) {
  if (message.type === "MESSAGE") say(table, message, message.playerId !== table.myId);
  if (message.type !== "GAME_STATE") return;
  const seenUpTo = newest;
  fill(chat);
  for (const line of message.chat) say(table, line, seenUpTo !== "" && line.timestamp > seenUpTo);
}

/**
 * @param {Table} table
 * @param {Message} line
 * @param {boolean} isNews
 */
function say(table, { playerId, playerName, message, timestamp }, isNews) {
  const element = h("p", {}, who({ name: playerName, color: table.colorOf(playerId) }), ": ", h("bdi", {}, message));
  append(chat, element);
  if (playerId === table.myId) chat.scrollTop = chat.scrollHeight;
  newest = timestamp;
  if (isNews) unread++;
  newestLineWatch.disconnect();
  newestLineWatch.observe(element);
}

function renderSign() {
  sign.hidden = unread === 0;
  fill(sign, icon("send"), `${unread} new ${unread === 1 ? "message" : "messages"}`);
}
