import { fill, h } from "../../shared/dom.js";
import { toastError } from "../../shared/toast.js";
import { button, dataTable } from "../../shared/widgets.js";
import { amount, moment, movementName } from "../kit/format.js";
import { form, optionsOf, refusal } from "../kit/forms.js";
import { gameName, games } from "../kit/games.js";
import { longList } from "../kit/long-list.js";
import { card, movedAmount, playerPath, timelineLink } from "../kit/parts.js";
import { admin } from "../kit/session.js";

/** @import { Movement } from "../kit/types.js" */

const MINUTE_MS = 60_000;

/** @type {import("../../shared/widgets.js").Column<Movement>[]} */
const COLUMNS = [
  { title: "When", class: "muted", cell: (row) => moment(row.createdAt) },
  {
    title: "What",
    cell: (row) => [
      movementName(row),
      row.game && h("span", { class: "muted optional" }, ` · ${gameName(row.game)}`),
    ],
  },
  {
    title: "Timeline",
    cell: (row) =>
      row.round === null ? timelineLink("transaction", row.id) : timelineLink("round", row.round),
  },
  { title: "Amount", class: "number", cell: movedAmount },
  { title: "Balance", class: "number optional", cell: (row) => row.balanceAfter && amount(row.balanceAfter) },
];

/**
 * @param {string} local as a `datetime-local` field gives it
 * @param {number} [laterMs]
 */
const inUtc = (local, laterMs = 0) => (Date.parse(local) ? new Date(Date.parse(local) + laterMs).toISOString() : "");

/**
 * @param {string} path
 * @param {string[]} codes
 */
async function lastUsed(path, codes) {
  if (codes.length === 1) return codes[0];
  /** @type {Movement[][]} */
  const newest = await Promise.all(codes.map((code) => admin(`${path}?currency=${code}&limit=1`)));
  return newest.flat().sort((a, b) => b.id - a.id)[0]?.currency ?? codes[0];
}

/** @type {import("../kit/types.js").PlayerSection} */
export async function transactions({ player, query, viewState }) {
  const codes = player.balances.map(({ currency }) => currency);
  if (codes.length === 0) return null;
  const [game, from, to] = ["game", "from", "to"].map((name) => query.get(name) ?? "");
  const path = `${playerPath(player.playerId)}/transactions`;
  const opening = viewState.keep("transactions", { currency: "" });
  const currency =
    codes.find((code) => code === query.get("currency")) ?? (opening.currency ||= await lastUsed(path, codes));
  let filter = { currency, game, from, to };
  const list = h("div", { class: "long" });
  const choices = codes.map((code) =>
    button({ class: "compact", onclick: () => show({ currency: code }).catch(toastError) }, code),
  );

  /** @param {Partial<typeof filter>} change */
  async function show(change) {
    const asked = (filter = { ...filter, ...change });
    const { currency, game, from, to } = asked;
    const empty = game || from || to ? "No transaction matches." : undefined;
    // The minute named as the end is included.
    const sent = { currency, game, from: inUtc(from), to: inUtc(to, MINUTE_MS) };
    const rows = await longList(viewState, path, "before", sent, (/** @type {Movement[]} */ rows) =>
      dataTable({ label: `Transactions in ${currency}`, rows, columns: COLUMNS, empty }),
    );
    if (asked !== filter) return;
    if (Object.keys(change).length > 0) viewState.setQuery(asked);
    choices.forEach((choice, index) => (choice.ariaPressed = String(codes[index] === currency)));
    fill(list, rows);
  }

  const time = { optional: true, attributes: { type: "datetime-local" } };
  const filters = form({
    class: "inline-form",
    fields: [
      { name: "from", label: "From", value: from, ...time },
      { name: "to", label: "To", value: to, ...time },
      {
        name: "game",
        label: "Game",
        value: game,
        optional: true,
        options: { "": "Everything", ...optionsOf(games.map(({ id }) => id), gameName), cashier: "Cashier" },
      },
    ],
    action: "Filter",
    submit: (values) => {
      if (values.to && values.to < values.from) throw refusal("to", "The end lies before the beginning.");
      return show(values);
    },
  });
  await show({});
  return card("Transactions", choices, filters, list);
}
