// A player's grants of free Mines rounds.

import { icon } from "../../shared/icons.js";
import { randomHex } from "../../shared/random.js";
import { toast } from "../../shared/toast.js";
import { button, dataTable } from "../../shared/widgets.js";
import { moment, money } from "../format.js";
import { DECIMAL, formDialog, REASON, refusal } from "../forms.js";
import { badge, card } from "../parts.js";
import { admin, may } from "../session.js";
import { currencyField } from "./balances.js";

/** @import { Bonus } from "../types.js" */

const WEEK_MS = 7 * 86_400_000;

/** @param {Bonus} bonus */
const isLive = ({ status }) => status === "CREATED" || status === "ACTIVE";

/** As a `datetime-local` field wants it. */
function inAWeek() {
  const then = new Date(Date.now() + WEEK_MS);
  return new Date(then.getTime() - then.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** @type {import("../sections.js").PlayerSection} */
export async function freeBets({ player, reload }) {
  const currency = may("pay") && (await currencyField(player));

  /** @param {import("../forms.js").Field} currency */
  function grant(currency) {
    const bonusId = `console-${randomHex(8)}`;
    formDialog({
      title: `Free Mines bets: ${player.nickname}`,
      fields: [
        currency,
        { name: "count", label: "Number of bets", attributes: { inputmode: "numeric" } },
        { name: "betAmount", label: "Stake of each", attributes: DECIMAL },
        { name: "expiresAt", label: "Expiry", value: inAWeek(), attributes: { type: "datetime-local" } },
        REASON,
      ],
      action: "Grant",
      submit: async ({ count, expiresAt, ...rest }) => {
        if (!/^\d{1,9}$/.test(count.trim())) throw refusal("count", "Use a whole number.");
        await admin("bonuses", {
          body: { ...rest, bonusId, playerId: player.playerId, count: Number(count), expiresAt: new Date(expiresAt) },
        });
        toast("Free bets granted", "good");
        reload();
      },
    });
  }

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
      { title: "Left", cell: (row) => `${row.bonusAvailable} of ${row.count}` },
      { title: "Stake", class: "number", cell: (row) => money(row.betAmount, row.currency) },
      { title: "Won", class: "number optional", cell: (row) => money(row.winSum, row.currency) },
      { title: "Expiry", class: "number optional", cell: (row) => moment(row.expiresAt) },
      {
        title: "State",
        class: "number",
        cell: (row) => [
          badge(row.status.toLowerCase(), isLive(row) ? "good" : ""),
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
  );
}
