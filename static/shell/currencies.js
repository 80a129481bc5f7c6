// The dialog that shows what the player has in each currency.

import { openDialog } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { formatAmount } from "../shared/money.js";
import { toastError } from "../shared/toast.js";
import { button } from "../shared/widgets.js";
import { switchCurrency } from "./account.js";
import { holdingsOf } from "./session.js";

/** @import { Holding, Session } from "./session.js" */

/**
 * @param {import("./shell.js").Shell} shell
 * @param {Session} session
 */
export async function chooseCurrency(shell, session) {
  const { site } = shell;
  /** @param {Holding["openRounds"][number]} open */
  const describe = ({ game, count }) =>
    count === 1 ? `an open ${shell.gameName(game)} round` : `${count} open ${shell.gameName(game)} rounds`;
  const holdings = await holdingsOf(session).catch(toastError);
  if (!holdings) return;
  const unused = site.currencies
    .filter(({ code }) => !holdings.some((held) => held.currency === code))
    .map(({ code, decimals }) => ({ currency: code, decimals, balance: "0", lastPlayedAt: null, openRounds: [] }));
  /** @param {Holding} holding */
  const option = ({ currency, decimals, balance, openRounds }) => {
    const isOffered = site.currencies.some(({ code }) => code === currency);
    const open = openRounds.map(describe).join(", ");
    const notes = [open && `You have ${open}.`, !isOffered && "No longer offered."].filter(Boolean).join(" ");
    const figure = formatAmount(balance, decimals);
    return button(
      {
        class: "holding",
        "aria-label": currency,
        "aria-description": `Balance ${figure}. ${notes}`.trim(),
        "aria-pressed": currency === session.user.currency,
        disabled: !isOffered,
        onclick: () => switchCurrency(session, currency),
      },
      h("strong", {}, currency),
      h("span", {}, figure),
      notes !== "" && h("span", { class: "small" }, notes),
    );
  };
  openDialog({
    title: "Currency",
    content: [
      h("p", { class: "muted" }, "You have a separate balance in each currency. Nothing is converted."),
      h("div", { class: "stack tight" }, [...holdings, ...unused].map(option)),
    ],
  });
}
