// A player's grants of free bets.

import { icon } from "../../shared/icons.js";
import { toast } from "../../shared/toast.js";
import { button, dataTable } from "../../shared/widgets.js";
import { moment, money } from "../kit/format.js";
import { DECIMAL, formDialog, REASON, refusal } from "../kit/forms.js";
import { games, listNames } from "../kit/games.js";
import { BONUS_STATES } from "../kit/log-words.js";
import { orderDialog } from "../kit/orders.js";
import { badge, card, hint } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";
import { currencyChoice } from "./currency.js";

/** @import { Bonus } from "../kit/types.js" */

const WEEK_MS = 7 * 86_400_000;
/** The most that the server gives. */
const MAX_SHOWN = 50;

/** @param {Bonus} bonus */
const isLive = ({ status }) => status === "CREATED" || status === "ACTIVE";

/** @param {Bonus} bonus */
function usage(bonus) {
  const { count, bonusAvailable: unplayed, status } = bonus;
  if (unplayed === 0) return `${count} of ${count} played`;
  return `${unplayed} of ${count} ${isLive(bonus) ? "left" : BONUS_STATES[status]}`;
}

/** As a `datetime-local` field wants it. */
function inAWeek() {
  const then = new Date(Date.now() + WEEK_MS);
  return new Date(then.getTime() - then.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** @type {import("../kit/types.js").PlayerSection} */
export async function freeBets({ player, reload }) {
  const { playerId, nickname } = player;
  const takers = games.filter((game) => game.freeBets);
  const currency = may("pay") && takers.length > 0 && (await currencyChoice(player));

  /** @param {import("./currency.js").CurrencyChoice} currency */
  const grant = (currency) =>
    orderDialog({
      playerId,
      title: `Free ${listNames(takers)} bets: ${nickname}`,
      fields: [
        currency.field,
        { name: "count", label: "Number of bets", attributes: { inputmode: "numeric" } },
        { name: "betAmount", label: "Stake of each", attributes: DECIMAL },
        { name: "expiresAt", label: "Expiry", value: inAWeek(), attributes: { type: "datetime-local" } },
        REASON,
      ],
      action: (values) => {
        const [count, stake] = [values.count.trim(), currency.words(values.betAmount, values.currency)];
        return count && stake
          ? `Grant ${count} free ${count === "1" ? "bet" : "bets"} of ${stake} to ${nickname}`
          : "Grant";
      },
      path: "bonuses",
      body: ({ count, expiresAt, ...rest }, bonusId) => {
        if (!/^\d{1,9}$/.test(count.trim())) throw refusal("count", "Use a whole number.");
        return { ...rest, bonusId, playerId, count: Number(count), expiresAt: new Date(expiresAt) };
      },
      done: () => toast("Free bets granted", "good"),
      reload,
    });

  /** @param {Bonus} bonus */
  function cancel({ bonusId, bonusAvailable }) {
    formDialog({
      title: "Take back free bets",
      text: `The ${bonusAvailable} that are left are taken back. Wins so far stay.`,
      fields: [REASON],
      action: "Take back",
      danger: true,
      submit: async (body) => {
        await admin(`bonuses/${encodeURIComponent(bonusId)}/cancel`, { body });
        reload();
      },
    });
  }

  const table = dataTable({
    label: "Free bets",
    rows: player.bonuses,
    empty: "None granted.",
    columns: [
      { title: "Bets", cell: usage },
      { title: "Stake", class: "number", cell: (row) => money(row.betAmount, row.currency) },
      { title: "Won", class: "number optional", cell: (row) => money(row.winSum, row.currency) },
      { title: "Expiry", class: "number optional", cell: (row) => moment(row.expiresAt) },
      {
        title: "State",
        class: "number",
        cell: (row) => [
          badge(BONUS_STATES[row.status], isLive(row) ? "good" : ""),
          " ",
          isLive(row) && may("pay") && button({ class: "compact", onclick: () => cancel(row) }, "Take back"),
        ],
      },
    ],
  });
  return card(
    "Free bets",
    currency && button({ class: "compact", onclick: () => grant(currency) }, icon("gift"), "Grant free bets"),
    table,
    player.bonuses.length >= MAX_SHOWN && hint(`The newest ${MAX_SHOWN} grants. The log has them all.`),
  );
}
