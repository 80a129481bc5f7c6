// A completed period in full: its result, its check and everybody's bets.

import { openDialog } from "../../shared/dialog.js";
import { fill, h } from "../../shared/dom.js";
import { formatMoney, sum, toMinor } from "../../shared/money.js";
import { pagedList } from "../../shared/paged-list.js";
import { proofLink } from "../../shared/proof.js";
import { formatDateTime } from "../../shared/time.js";
import { dataTable, notice, stats } from "../../shared/widgets.js";
import { inPlayersWords } from "../../shell/refusals.js";
import { COLOR_NAMES, COLORS, colorLabel, tableName, totalsOf } from "./types.js";

/** @import { Shell } from "../../shell/shell.js" */
/** @import { Checks } from "./checks.js" */
/** @import { Bet, Period } from "./types.js" */
/** @typedef {Pick<Bet, "id" | "color" | "amount" | "currency">} PublicBet */

const FIRST_PAGE = 50;
const LARGEST_PAGE = 500;
const MOST_SEARCHED = 10_000;

/**
 * @param {Shell} shell
 * @param {Checks} checks
 * @param {Pick<Bet, "table" | "periodId" | "gamePeriodId" | "currency">} where
 * @param {Bet} [bet] the one that the player asked about
 */
export async function showPeriod(shell, checks, { table, periodId, gamePeriodId, currency }, bet) {
  const title = `${tableName(table)} table, period ${periodId}`;
  const { body } = openDialog({ title, shape: "wide", content: h("p", { class: "empty" }, "Loading…") });
  try {
    const query = new URLSearchParams({ table, currency, limit: "1", before: String(gamePeriodId + 1) });
    /** @type {Period[]} */
    const [period] = await shell.api(`/api/game/period/history?${query}`);
    if (bet) checks.note(bet);
    if (period?.periodId === periodId) fill(body, bet && ownBet(bet, shell), details(period, shell, checks, bet));
    else if (bet?.status === "pending") fill(body, ownBet(bet, shell));
    else fill(body, notice("info", "This period is no longer kept, since nobody bet on it."));
  } catch (error) {
    fill(body, notice("bad", inPlayersWords(error)));
  }
}

/**
 * @param {Bet} bet
 * @param {Shell} shell
 */
function ownBet({ id, color, amount, winAmount, status, currency }, shell) {
  const money = (/** @type {Bet["amount"]} */ figure) => formatMoney(figure, shell.currencyOf(currency));
  const ending = { pending: "is still in play", won: `won ${money(winAmount ?? 0)}`, lost: "lost", refunded: "was refunded" };
  const unpaid = shell.payments.isPending(id) && " Its payment is pending.";
  return notice("info", `Your bet ${id}, of ${money(amount)} on ${color}, ${ending[status]}.`, unpaid);
}

/**
 * The public list names nobody, so the player's own history is read back as far as the period.
 * @param {Period} period
 * @param {Shell} shell
 */
async function ownIds({ id, table }, shell) {
  /** @type {Bet[]} */
  const bets = [];
  for (let limit = FIRST_PAGE; bets.length < MOST_SEARCHED; limit = LARGEST_PAGE) {
    const before = bets.length > 0 ? `&before=${bets.at(-1)?.id}` : "";
    /** @type {Bet[]} */
    const page = await shell.api(`/api/game/bet/history?table=${table}&limit=${limit}${before}`);
    bets.push(...page);
    if (page.length < limit || page[limit - 1].gamePeriodId < id) break;
  }
  return new Set(bets.map((bet) => bet.id));
}

/**
 * @param {Period} period
 * @param {Shell} shell
 * @param {Checks} checks
 * @param {Bet} [asked]
 */
function details(period, shell, checks, asked) {
  const { table, periodId, winningColor, decimals, currency: code } = period;
  const proof = checks.check(period);
  const totals = totalsOf(period);
  /** @type {Set<number>} */
  let mine = new Set();

  /** @type {(limit: number, last: PublicBet | undefined) => Promise<PublicBet[]>} */
  async function load(limit, last) {
    const before = last ? `&before=${last.id}` : "";
    const bets = await shell.api(`/api/game/period/${periodId}/bets?table=${table}&limit=${limit}${before}`);
    if (!last && bets.length > 0) mine = await ownIds(period, shell);
    if (asked) mine.add(asked.id);
    return bets;
  }

  /** @param {PublicBet[]} bets all of them */
  function addedUp(bets) {
    const counted = bets.filter((bet) => bet.currency === code);
    const total = (/** @type {string} */ color) =>
      sum(counted.filter((bet) => bet.color === color).map((bet) => toMinor(bet.amount, decimals)));
    return COLORS.every((color) => total(color) === toMinor(totals[color], decimals))
      ? h("p", { class: "muted small" }, `The bets in ${code} add up to these totals.`)
      : notice("bad", `The bets in ${code} do not add up to these totals.`);
  }

  const list = pagedList(load, (bets, hasMore) => [
    winningColor && bets.length > 0 && !hasMore && addedUp(bets),
    dataTable({
      label: "Everybody's bets",
      rows: bets,
      empty: "Nobody bet on this period.",
      columns: [
        { title: "Bet", cell: ({ id }) => [id, " ", mine.has(id) && h("span", { class: "badge warn" }, "Yours")] },
        { title: "Color", cell: (bet) => colorLabel(bet.color) },
        { title: "Amount", class: "number", cell: (bet) => formatMoney(bet.amount, shell.currencyOf(bet.currency)) },
      ],
    }),
  ]);
  const winner = h(
    "div",
    {},
    h("p", { class: "label" }, `${winningColor ? "Winner" : "Called off"} · ${formatDateTime(period.completedAt ?? period.endTime)}`),
    h("strong", { class: "winner" }, winningColor ? colorLabel(winningColor) : "Every bet was refunded"),
  );
  return [
    h("div", { class: "row spread" }, winner, proof && proofLink(proof, `Check period ${periodId}`, "Check")),
    proof && proof.verdict !== "verified" && notice(proof.verdict === "mismatch" ? "bad" : "info", proof.reason),
    winningColor &&
      stats(COLORS.map((color) => [`${COLOR_NAMES[color]} total`, formatMoney(totals[color], { code, decimals })])),
    list,
  ];
}
