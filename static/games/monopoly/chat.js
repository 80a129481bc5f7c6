// The chat, who is muted in it, and the sign that it has lines which the player has not seen.

import { byId, fill, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { tabStore } from "../../shared/storage.js";
import { t, tNodes } from "../../shared/text.js";
import { button } from "../../shared/widgets.js";
import { append, who } from "./event-log.js";
import { shownName } from "./names.js";

/** @import { Message, Table } from "./table.js" */

const MUTED_KEY = "monopoly.muted";
const MUTED_KEPT = 100;

const chat = byId("chat");
const sign = byId("unread");
/** @type {Set<string>} seats, as `mutedName` gives them */
const muted = new Set(tabStore.get(MUTED_KEY) ?? []);
/** @type {Set<string>} the others who have written */
const writers = new Set();
let unread = 0;
/** The time of the newest line so far, which tells the new lines of a reconnection from the old. */
let newest = "";

const newestLineWatch = new IntersectionObserver(
  (entries) => {
    if (entries[entries.length - 1].isIntersecting) unread = 0;
    renderSign();
  },
  { threshold: 0.5 },
);

chat.dataset.empty = t("monopoly.chat.empty");
sign.addEventListener("click", () => {
  chat.scrollTop = chat.scrollHeight;
  byId("chat-form").scrollIntoView({ block: "nearest" });
});

export function clearChat() {
  fill(chat);
  fill(byId("mutes"));
  writers.clear();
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
  const hidden = muted.has(mutedName(table, playerId));
  const writer = who({ name: playerName, color: table.colorOf(playerId) });
  const element = h("p", { hidden, "data-writer": playerId }, writer, ": ", h("bdi", {}, message));
  append(chat, element);
  if (playerId !== table.myId && !writers.has(playerId)) {
    writers.add(playerId);
    byId("mutes").append(muteButton(table, playerId, playerName));
  }
  if (playerId === table.myId) chat.scrollTop = chat.scrollHeight;
  newest = timestamp;
  if (hidden) return;
  if (isNews) unread++;
  newestLineWatch.disconnect();
  newestLineWatch.observe(element);
}

/** @type {(table: Table, playerId: string) => string} */
const mutedName = (table, playerId) => `${table.gameId} ${playerId}`;

/**
 * @param {Table} table
 * @param {string} playerId
 * @param {string} name
 */
function muteButton(table, playerId, name) {
  const seat = mutedName(table, playerId);
  const label = () => {
    const values = { player: h("bdi", {}, shownName({ name })) };
    const words = muted.has(seat) ? tNodes("monopoly.chat.unmute", values) : tNodes("monopoly.chat.mute", values);
    return h("span", { class: "truncate" }, words);
  };
  const element = button({ class: "quiet compact", onclick: toggle }, label());
  function toggle() {
    if (!muted.delete(seat)) muted.add(seat);
    tabStore.set(MUTED_KEY, [...muted].slice(-MUTED_KEPT));
    for (const line of chat.querySelectorAll("p")) if (line.dataset.writer === playerId) line.hidden = muted.has(seat);
    fill(element, label());
    unread = 0;
    renderSign();
  }
  return element;
}

function renderSign() {
  sign.hidden = unread === 0;
  fill(sign, icon("send"), t("monopoly.chat.unread", { count: unread }));
}
