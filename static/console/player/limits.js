// A player's loss limits and breaks, whoever set them, and the forms for the staff's own.

import { DAY_MS } from "../../shared/time.js";
import { badge, dataTable } from "../../shared/widgets.js";
import { moment, money } from "../kit/format.js";
import { changeButton, DECIMAL, optionsOf, REASON } from "../kit/forms.js";
import { card, playerPath } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";
import { requireSameRestrictions } from "./restrictions.js";

/** @import { Limit, Limits } from "../../protection/limits.js" */

/** @type {Record<string, string>} */
const PERIODS = { dailyLoss: "Daily", weeklyLoss: "Weekly", monthlyLoss: "Monthly" };
const BREAKS = { timeoutUntil: "Time-out", excludedUntil: "Exclusion" };
const ANNULMENT_MS = 7 * DAY_MS;

/** @param {Omit<Limit, "amount">} one */
const sameAs = (one) => (/** @type {Omit<Limit, "amount">} */ other) =>
  one.currency === other.currency && one.limit === other.limit && one.setBy === other.setBy;

/** @type {import("../kit/types.js").PlayerSection} */
export async function limits({ player, currency }) {
  const path = `${playerPath(player.playerId)}/limits`;
  /** @type {Limits} */
  const standing = await admin(path);

  /** @param {object} body */
  const save = (body) => admin(path, { method: "PUT", body });

  /**
   * @param {string} limit
   * @param {string} currency
   */
  const requireSameLimit = (limit, currency) =>
    requireSameRestrictions(player, (held) => held.kind === limit && held.currency === currency && held.setBy === "staff");

  const setLimit = changeButton("Set a limit", {
    title: `Loss limit: ${player.nickname}`,
    text: "This is the staff's limit. The player's and the operator's stay, and the strictest holds. Lowering holds at once; raising takes 24 hours.",
    fields: [
      currency.field,
      { name: "limit", label: "Period", options: PERIODS },
      { name: "amount", label: "Amount", attributes: DECIMAL },
      REASON,
    ],
    action: (values) => {
      const sum = currency.words(values.amount, values.currency);
      return sum
        ? `Set a ${PERIODS[values.limit].toLowerCase()} limit of ${sum} for ${player.nickname}`
        : "Set limit";
    },
    done: "Saved",
    submit: async ({ limit, amount, ...rest }) => {
      await requireSameLimit(limit, rest.currency);
      await save({ ...rest, [limit]: amount }).catch(blame(limit, "amount"));
    },
  });

  /** @param {Limit} row */
  const removeLimit = ({ currency, limit, amount }) =>
    changeButton("Remove", {
      title: `Remove the ${PERIODS[limit].toLowerCase()} limit of ${money(amount, currency)}`,
      text: "It holds for another 24 hours.",
      fields: [REASON],
      action: "Remove",
      done: "Saved",
      submit: async ({ reason }) => {
        await requireSameLimit(limit, currency);
        await save({ currency, reason, [limit]: null });
      },
    });

  const startBreak = changeButton("Time-out or exclusion", {
    title: `Time-out or exclusion: ${player.nickname}`,
    text: "Stakes stop at once, in every currency. Only an admin can annul this, and it then runs for 7 more days.",
    fields: [
      { name: "kind", label: "Kind", options: BREAKS },
      { name: "until", label: "Until", hint: "In your time zone.", attributes: { type: "datetime-local" } },
      REASON,
    ],
    action: "Stop their betting",
    danger: true,
    done: "Saved",
    submit: ({ kind, until, reason }) =>
      save({ reason, [kind]: new Date(until).toISOString() }).catch(blame(kind, "until")),
  });

  const longBreaks = player.restrictions.filter(
    ({ until }) => until && Date.parse(until) > Date.parse(standing.serverTime) + ANNULMENT_MS,
  );
  const parties = [...new Set(longBreaks.map(({ setBy }) => setBy))];
  const annul = changeButton("Annul a break", {
    title: `Annul a break: ${player.nickname}`,
    text: "For a break that was never meant, such as one set with a stolen token. It runs for 7 more days. If the account was stolen, end its sessions too.",
    fields: [
      {
        name: "setBy",
        label: "Set by",
        value: parties.length > 1 ? "" : parties[0],
        options: optionsOf(parties, (party) => `The ${party}`),
      },
      REASON,
    ],
    action: "End it in 7 days",
    danger: true,
    done: "It ends in 7 days",
    submit: async (body) => {
      await requireSameRestrictions(player, ({ until }) => until !== null);
      await admin(`${playerPath(player.playerId)}/breaks/annul`, { body });
    },
  });

  /** @param {Limit} row */
  function state(row) {
    const [inForce, pending] = [standing.inForce.find(sameAs(row)), standing.pending.find(sameAs(row))];
    const next = pending?.amount ? `rises to ${money(pending.amount, row.currency)}` : "ends";
    const removable = row.setBy === "staff" && pending?.amount !== null && may("assist");
    return [
      inForce ? `${money(inForce.remaining, row.currency)} left` : badge("overruled"),
      pending && `; ${next} ${moment(pending.effectiveAt)}`,
      " ",
      removable && removeLimit(row),
    ];
  }

  return card(
    "Limits and breaks",
    may("assist") && [setLimit, startBreak, may("configure") && parties.length > 0 && annul],
    dataTable({
      label: "Loss limits",
      rows: standing.byParty,
      empty: "No loss limits.",
      columns: [
        { title: "Limit", cell: (row) => `${PERIODS[row.limit]}, ${money(row.amount, row.currency)}` },
        { title: "Set by", cell: (row) => row.setBy },
        { title: "Now", cell: state },
      ],
    }),
  );
}

/**
 * Moves a refusal from the API's field to the form's.
 * @param {string} sent
 * @param {string} shown
 */
const blame = (sent, shown) => (/** @type {any} */ error) => {
  if (error.reply?.field === sent) error.reply.field = shown;
  throw error;
};
