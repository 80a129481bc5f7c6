// A player's grants of free bets.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { toast } from "../../shared/toast.js";
import { button, dataTable, hint } from "../../shared/widgets.js";
import { stake, state, usage } from "../free-bets/grants.js";
import { termFields, termsBody, termsWords } from "../free-bets/terms.js";
import { moment, money } from "../kit/format.js";
import { games, listNames } from "../kit/games.js";
import { orderDialog } from "../kit/orders.js";
import { card } from "../kit/parts.js";
import { may } from "../kit/session.js";

/** The most that the server gives. */
const MAX_SHOWN = 50;

/** @type {import("../kit/types.js").PlayerSection} */
export function freeBets({ player, currency }) {
  const { playerId, nickname } = player;
  const takers = games.filter((game) => game.freeBets);
  const grant = () =>
    orderDialog({
      playerId,
      title: `Free ${listNames(takers)} bets: ${nickname}`,
      class: "grid-form",
      fields: termFields(currency),
      action: (values) => termsWords(values, currency, nickname),
      path: "bonuses",
      body: (values, bonusId) => ({ ...termsBody(values), bonusId, playerId }),
      done: () => toast("Free bets granted", "good"),
    });

  const table = dataTable({
    label: "Free bets",
    rows: player.bonuses,
    empty: "None granted.",
    columns: [
      { title: "Bets", cell: usage },
      { title: "Stake", class: "number", cell: stake },
      { title: "Won", class: "number optional", cell: (row) => money(row.winSum, row.currency) },
      { title: "Expiry", class: "number optional", cell: (row) => moment(row.expiresAt) },
      { title: "State", class: "number", cell: state },
    ],
  });
  return card(
    "Free bets",
    may("pay") && takers.length > 0 && button({ class: "compact", onclick: grant }, icon("gift"), "Grant free bets"),
    table,
    player.bonuses.length >= MAX_SHOWN &&
      hint(`The newest ${MAX_SHOWN} grants. `, h("a", { href: `#/free-bets?${new URLSearchParams({ playerId })}` }, "See them all")),
  );
}
