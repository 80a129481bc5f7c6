// The whole story of a round, shared round or transaction.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { isZero } from "../../shared/money.js";
import { messageOf } from "../../shared/toast.js";
import { linkToVerifier } from "../../shared/verifier-address.js";
import { badge, button, dataTable, hint, notice } from "../../shared/widgets.js";
import { amount, count, day, instant, money } from "../kit/format.js";
import { changeButton, REASON } from "../kit/forms.js";
import { gameName, gameOf } from "../kit/games.js";
import { address, card, facts, movedAmount, playerLink, stakeAmount, timelineLink, unpaidBadge } from "../kit/parts.js";
import { poll } from "../kit/polling.js";
import { admin, may } from "../kit/session.js";
import { reloadPanel } from "../kit/view-state.js";
import { callTable } from "../kit/wallet-calls.js";

/** @import { Timeline } from "../kit/types.js" */

const PAYMENT_INTERVAL_MS = 2000;
/** @type {Record<string, string>} */
const SEED_NAMES = { serverSeed: "Server seed", clientSeed: "Client seed", nonce: "Nonce" };
const OWN_VOIDING = "The stake goes back to the player, and whatever the round would have won is lost.";
const PLAIN_WORDS = { choice: "Choice", noChoice: "none", voiding: "Every stake goes back to its player." };

/** @param {string | null} game */
const wordsOf = (game) => gameOf(game)?.console?.sharedRoundWords ?? PLAIN_WORDS;

/** @param {Timeline} timeline */
const voidButton = ({ kind, id, game }) =>
  changeButton(`Void ${kind}`, {
    title: `Void ${kind} ${id}`,
    text: `${kind === "round" ? OWN_VOIDING : wordsOf(game).voiding} This cannot be undone.`,
    fields: [REASON],
    action: "Void and refund",
    danger: true,
    done: "Voided",
    submit: (body) => admin(`${kind}s/${id}/void`, { body }),
  });

/** @param {Timeline} timeline */
function board({ game, board }) {
  try {
    return board !== null && gameOf(game)?.console?.board?.(board);
  } catch (error) {
    return notice("bad", `The board cannot be drawn. ${messageOf(error)}`);
  }
}

/**
 * The calls with which the operator's wallet has not paid a win or a refund.
 * @param {Timeline} timeline
 */
const unpaid = ({ walletCalls }) =>
  walletCalls.filter(
    ({ action, state, amount }) => action !== "bet" && state !== "ok" && state !== "not_found" && !isZero(amount),
  );

/** @param {Timeline} timeline */
function seedCheck(timeline) {
  const { seedCheck, game, summary, stakes, stakeCount } = timeline;
  if (!seedCheck || !game) return null;
  const { verdict, differences, hashedServerSeed: hash, inputs } = seedCheck;
  const values = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
  const verdicts = {
    pending: () => notice("info", "The seeds stay secret until this has ended, from staff too."),
    passed: () =>
      unpaid(timeline).length > 0
        ? notice("warn", "The seeds give this result, but the operator's wallet has not accepted its payment.")
        : notice(
            "good",
            `Passed. The seeds give this result, and ${stakes.length < stakeCount ? "the bets shown here were" : "it was"} settled accordingly.`,
          ),
    failed: () => notice("bad", `Failed: ${differences.join("; ")}.`),
  };
  const seeds = inputs.filter(({ name }) => name in SEED_NAMES).map(({ name, value }) => [SEED_NAMES[name], value]);
  const shown = [...(hash ? [["Seed hash", hash]] : []), ...seeds];
  const canVerify = hash && inputs.length > 0 && (gameOf(game)?.console?.canVerify?.(values) ?? true);
  const label = `Open in the verifier: ${summary}`;
  const attributes = { class: "button compact square", "aria-label": label, title: label };
  const link = canVerify && h("a", { ...linkToVerifier(game, { ...values, hash }), ...attributes }, icon("shield"));
  return card(
    "Seed check",
    link,
    verdicts[verdict](),
    facts(shown.map(([name, value]) => [name, h("code", {}, value)])),
  );
}

/** @param {Timeline} timeline */
function stakes({ kind, id, game, stakes, stakeCount, walletCalls }) {
  if (kind === "transaction") return null;
  /** @param {import("../kit/types.js").Stake} stake */
  function returned({ id, status, payout, currency }) {
    if (payout === null) return badge(status === "reserved" ? "waiting" : "in play", "warn");
    const closing = walletCalls.find((call) => call.stakeId === id && call.action !== "bet");
    const state = closing?.state ?? (status === "void" ? "not_found" : null);
    return [!isZero(payout) && unpaidBadge(state), " ", money(payout, currency)];
  }
  /** @type {import("../../shared/widgets.js").Column<typeof stakes[0]>} */
  const choice = {
    title: wordsOf(game).choice,
    cell: (row) => row.choice ?? h("span", { class: "muted" }, wordsOf(game).noChoice),
  };
  const table = dataTable({
    label: "Stakes",
    rows: stakes,
    empty: "Nothing was staked.",
    columns: [
      { title: "Player", class: "text", cell: (row) => playerLink(row.playerId, row.nickname) },
      { title: "Round", class: "optional", cell: (row) => timelineLink("round", row.id, String(row.id)) },
      ...(kind === "round" ? [] : [choice]),
      { title: "Stake", class: "number", cell: stakeAmount },
      { title: "Returned", class: "number", cell: returned },
    ],
  });
  const whole = address("timeline", kind, id);
  const more = stakes.length < stakeCount && [
    `${count(stakes.length)} of this ${kind}'s ${count(stakeCount)} bets. `,
    h("a", { href: whole }, "From the first"),
    stakes.length > 1 && " · ",
    stakes.length > 1 && h("a", { href: `${whole}?after=${stakes.at(-1)?.id}` }, "Later bets"),
  ];
  return card("Stakes", null, table, more && hint(more));
}

/** @param {Timeline} timeline */
function events({ events }) {
  const items = events.map(({ at, text, transaction: moved }, index) => [
    (index === 0 || day(at) !== day(events[index - 1].at)) && h("li", { class: "label date" }, day(at)),
    h(
      "li",
      { class: moved ? "moved" : null },
      h("time", { class: "muted small", datetime: at, title: at }, instant(at)),
      h("div", {}, text),
      moved &&
        h(
          "div",
          { class: "effect" },
          !isZero(moved.change) && h("strong", { class: "nowrap" }, movedAmount(moved), ` ${moved.currency}`),
          moved.balanceBefore !== null &&
            moved.balanceAfter !== null &&
            h("span", {}, `Balance ${amount(moved.balanceBefore)} → ${amount(moved.balanceAfter)}`),
          h("span", { class: "muted small nowrap" }, `transaction ${moved.id}`),
        ),
    ),
  ]);
  return card(
    "Timeline",
    hint(`Times in ${Intl.DateTimeFormat().resolvedOptions().timeZone}`),
    h("ol", { class: "events plain" }, items.flat()),
  );
}

/**
 * While a call to the operator's wallet is pending, draws the timeline again as soon as one has ended.
 * @param {string} path
 * @param {Timeline} shown
 * @param {AbortSignal} signal
 */
function reloadWhenPaid(path, shown, signal) {
  const states = (/** @type {Timeline} */ { walletCalls }) => walletCalls.map(({ state }) => state);
  if (!states(shown).includes("pending")) return;
  poll(signal, PAYMENT_INTERVAL_MS, async () => {
    const fresh = await admin(path, { background: true });
    if (!signal.aborted && String(states(fresh)) !== String(states(shown))) reloadPanel();
  });
}

/** @type {import("../kit/types.js").Panel} */
export const timeline = {
  route: "timeline",
  title: "Timeline",
  tab: "search",
  permission: "view",
  async render({ parts, query, signal }) {
    const path = `timeline/${parts.map(encodeURIComponent).join("/")}?${query}`;
    /** @type {Timeline} */
    const timeline = await admin(path);
    reloadWhenPaid(path, timeline, signal);
    const { kind, id, game, isOpen, summary, settings } = timeline;
    const payee = kind === "transaction" && timeline.events[0].transaction?.playerId;
    const owed = unpaid(timeline);
    const isPending = owed.some(({ state }) => state === "pending");
    const payment = owed.length > 0 && badge(isPending ? "payment pending" : "not paid", "warn");
    const about = facts([
      ["Outcome", isOpen ? badge(summary, "warn") : h("span", {}, h("strong", {}, summary), " ", payment)],
      ...settings.map(({ name, value }) => /** @type {[string, string]} */ ([name, value])),
    ]);
    const actions = [
      payee && playerLink(payee, "Player"),
      isOpen && button({ class: "compact", onclick: reloadPanel }, "Refresh"),
      isOpen && may("assist") && voidButton(timeline),
    ];
    const head = card(
      `${game ? gameName(game) : "Ledger"} ${kind} ${id}`,
      actions,
      h("div", { class: "beside" }, about, board(timeline)),
    );
    return [
      h("div", { class: "columns" }, head, seedCheck(timeline)),
      stakes(timeline),
      events(timeline),
      timeline.walletCalls.length > 0 &&
        card("Calls to the operator's wallet", hint("Tokens are withheld"), callTable(timeline.walletCalls)),
    ];
  },
};
