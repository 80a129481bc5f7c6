// A completed period in full: its result, its check and everybody's bets.

import { openDialog } from "../../shared/dialog.js";
import { fill, h } from "../../shared/dom.js";
import { formatMoney, sum, toMinor } from "../../shared/money.js";
import { pagedList, pageQuery } from "../../shared/paged-list.js";
import { proofLink, proofNotice } from "../../shared/proof.js";
import { wordsFor } from "../../shared/refusal-words.js";
import { t } from "../../shared/text.js";
import { formatDateTime } from "../../shared/time.js";
import { badge, dataTable, emptyNote, hint, notice, stats } from "../../shared/widgets.js";
import { readBets } from "./my-bets.js";
import { COLORS, colorLabel, colorWord, tableName, totalsOf } from "./types.js";

/** @import { Shell } from "../../shell/shell.js" */
/** @import { Checks } from "./checks.js" */
/** @import { Bet, Period } from "./types.js" */
/** @typedef {Pick<Bet, "id" | "color" | "amount" | "currency">} PublicBet */

const MOST_SEARCHED = 10_000;

/**
 * @param {Shell} shell
 * @param {Checks} checks
 * @param {Pick<Bet, "table" | "periodId" | "gamePeriodId" | "currency">} where
 * @param {Bet} [bet] the one that the player asked about
 */
export async function showPeriod(shell, checks, { table, periodId, gamePeriodId, currency }, bet) {
  const title = t("color.details.title", { table: tableName(table), id: periodId });
  const { body } = openDialog({ title, shape: "wide", content: emptyNote(t("common.loading")) });
  try {
    const query = new URLSearchParams({ table, currency, limit: "1", before: String(gamePeriodId + 1) });
    /** @type {Period[]} */
    const [period] = await shell.api(`/api/game/period/history?${query}`);
    if (bet) checks.note(bet);
    if (period?.periodId === periodId) fill(body, bet && ownBet(bet, shell), details(period, shell, checks, bet));
    else if (bet?.status === "pending") fill(body, ownBet(bet, shell));
    else fill(body, notice("info", t("color.details.gone")));
  } catch (error) {
    fill(body, notice("bad", wordsFor(error)));
  }
}

/**
 * @param {Bet} bet
 * @param {Shell} shell
 */
function ownBet({ id, color, amount, winAmount, status, currency }, shell) {
  const money = (/** @type {Bet["amount"]} */ figure) => formatMoney(figure, shell.currencyOf(currency));
  const values = { id: String(id), amount: money(amount), color: colorWord(color), win: money(winAmount ?? 0) };
  const unpaid = shell.payments.isPending(id) && ` ${t("color.details.unpaid")}`;
  return notice("info", t(`color.ownBet.${status}`, values), unpaid);
}

/**
 * The public list names nobody, so the player's own history is read back as far as the period.
 * @param {Period} period
 * @param {Shell} shell
 */
async function ownIds({ id, table }, shell) {
  const bets = await readBets(shell, table, (last, read) => last.gamePeriodId >= id && read.length < MOST_SEARCHED);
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
    const bets = await shell.api(`/api/game/period/${periodId}/bets?table=${table}&${pageQuery(limit, last)}`);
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
      ? hint(t("color.details.addsUp", { currency: code }))
      : notice("bad", t("color.details.doesNotAddUp", { currency: code }));
  }

  const list = pagedList(load, (bets, hasMore) => [
    winningColor && bets.length > 0 && !hasMore && addedUp(bets),
    dataTable({
      label: t("color.details.bets"),
      rows: bets,
      empty: t("color.details.empty"),
      columns: [
        {
          title: t("color.column.bet"),
          cell: ({ id }) => [id, " ", mine.has(id) && badge(t("color.details.yours"), "warn")],
        },
        { title: t("color.column.color"), cell: (bet) => colorLabel(bet.color) },
        { title: t("common.amount"), class: "number", cell: (bet) => formatMoney(bet.amount, shell.currencyOf(bet.currency)) },
      ],
    }),
  ]);
  const time = formatDateTime(period.completedAt ?? period.endTime);
  const winner = h(
    "div",
    {},
    h("p", { class: "label" }, winningColor ? t("color.details.winner", { time }) : t("color.details.calledOff", { time })),
    h("strong", { class: "winner" }, winningColor ? colorLabel(winningColor) : t("color.details.refunded")),
  );
  const link = proof && proofLink(proof, t("color.check.period", { id: periodId }), t("color.check.short"));
  return [
    h("div", { class: "row spread wrap" }, winner, link),
    proof && proofNotice(proof),
    winningColor &&
      stats(COLORS.map((color) => [t(`color.total.${color}`), formatMoney(totals[color], { code, decimals })])),
    list,
  ];
}
