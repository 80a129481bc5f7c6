// Free bets for many players at once: the list, who was recognised, the terms, and how it went.

import { fill, h, singleClick } from "../../shared/dom.js";
import { toastError } from "../../shared/toast.js";
import { button, dataTable, hint, notice } from "../../shared/widgets.js";
import { begin, forget, isOver, send, storedOrder } from "../free-bets/bulk-order.js";
import { checkedList, listForm } from "../free-bets/player-list.js";
import { termFields, termsBody, termsWords } from "../free-bets/terms.js";
import { currencyChoice } from "../kit/currency.js";
import { count, counted, moment } from "../kit/format.js";
import { form } from "../kit/forms.js";
import { games, listNames } from "../kit/games.js";
import { card, playerLink } from "../kit/parts.js";
import { may } from "../kit/session.js";
import { reloadPanel } from "../kit/view-state.js";

/** @import { BulkOrder } from "../free-bets/bulk-order.js" */
/** @import { Visit } from "../kit/types.js" */

/** @type {(line: Element) => (order: BulkOrder) => void} */
const progressIn = (line) => (order) => fill(line, `Granting: ${count(order.answered)} of ${count(order.playerIds.length)}…`);

/** @param {BulkOrder} order */
function unfinished(order) {
  const progress = h("p", { class: "muted", role: "status" });
  async function finish() {
    again.disabled = true;
    await send(order, progressIn(progress)).catch(toastError);
    reloadPanel();
  }
  const again = button({ class: "primary", onclick: finish }, "Send the rest again");
  const waiting = counted(order.playerIds.length - order.answered, "player");
  return [
    notice("warn", `No answer has come for ${waiting}, who may or may not have their free bets. Sending again cannot grant anyone twice.`),
    h("div", { class: "row wrap" }, again, progress),
  ];
}

/** @param {BulkOrder} order */
function outcome(order) {
  const { answered, refused, stopped, playerIds, terms } = order;
  const table = dataTable({
    label: "Refused",
    rows: refused,
    columns: [
      { title: "Player", class: "text", cell: (row) => playerLink(row.playerId) },
      { title: "Why", class: "text", cell: (row) => row.message },
    ],
  });
  const done = () => {
    forget(order);
    location.hash = `#/free-bets?${new URLSearchParams({ campaign: terms.campaign ?? "" })}`;
  };
  return [
    notice(answered > refused.length ? "good" : "info", `Granted to ${counted(answered - refused.length, "player")}.`),
    stopped !== null &&
      notice(
        "bad",
        `The server refused the other ${count(playerIds.length - answered)}, from ${playerIds[answered]} on: ${stopped} `,
        "If a reply was lost before that, some of them have their free bets: look in the list before you grant again.",
      ),
    refused.length > 0 && notice("warn", `${count(refused.length)} refused.`),
    refused.length > 0 && h("div", { class: "short" }, table),
    h("p", {}, button({ class: "primary", onclick: singleClick(done) }, "Done")),
  ];
}

/** @param {Visit} visit */
async function newGrant({ viewState }) {
  const currency = await currencyChoice();
  /** @type {{text: string, checked: import("../free-bets/player-list.js").Checked | null, values: Record<string, string>}} */
  const draft = viewState.keep("grant", { text: "", checked: null, values: {} });
  const [found, terms] = [h("div", { class: "stack tight" }), h("div", { class: "stack" })];

  /** @param {string[]} playerIds */
  function termsForm(playerIds) {
    const progress = h("p", { class: "muted", role: "status" });
    const whom = `${playerIds.length > 1 ? "each of " : ""}${counted(playerIds.length, "player")}`;
    /** @param {Record<string, string>} values */
    function action(values) {
      const words = termsWords(values, currency, whom);
      if (words === "Grant") return `Grant to ${counted(playerIds.length, "player")}`;
      return Date.parse(values.expiresAt) ? `${words}, until ${moment(values.expiresAt)}` : words;
    }
    /** @param {Record<string, string>} values */
    async function submit(values) {
      await begin({ words: action(values), terms: termsBody(values), playerIds }, progressIn(progress)).finally(() => fill(progress));
      // Back must not find the list ready to be granted again.
      Object.assign(draft, { text: "", checked: null, values: {} });
      reloadPanel();
    }
    const fields = termFields(currency).map((field) => ({ ...field, value: draft.values[field.name] ?? field.value }));
    return [form({ class: "grid-form", fields, action, submit, oninput: (values) => (draft.values = values) }), progress];
  }

  function draw() {
    const playerIds = draft.checked?.playerIds ?? [];
    fill(found, draft.checked && checkedList(draft.checked));
    fill(terms, playerIds.length > 0 ? termsForm(playerIds) : hint("Check the list first. Nothing is granted until you have seen who is on it."));
  }

  const list = listForm(draft.text, (text, checked) => {
    Object.assign(draft, { text, checked });
    draw();
  });
  draw();
  const title = `2. Their free ${listNames(games.filter((game) => game.freeBets))} bets`;
  return h("div", { class: "columns" }, card("1. The players", null, list, found), card(title, null, terms));
}

/** @type {import("../kit/types.js").Panel} */
export const grant = {
  route: "grant",
  title: "Grant to many",
  tab: "free-bets",
  permission: "pay",
  async render(visit) {
    if (!may("pay")) throw new Error("Your role may not grant free bets.");
    const order = storedOrder();
    if (!order) return [await newGrant(visit)];
    const what = h("p", {}, h("strong", {}, order.words), `. Sent ${moment(order.sentAt)}.`);
    return [card("Grant to many", null, what, isOver(order) ? outcome(order) : unfinished(order))];
  },
};
