// The dialog that shows what the player has in each currency.

import { openDialog } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { formatAmount } from "../shared/money.js";
import { t } from "../shared/text.js";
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
  const describe = ({ game, count }) => t("currency.openRounds", { game: shell.gameName(game), count });
  const holdings = await holdingsOf(session).catch(toastError);
  if (!holdings) return;
  const unused = site.currencies
    .filter(({ code }) => !holdings.some((held) => held.currency === code))
    .map(({ code, decimals }) => ({ currency: code, decimals, balance: "0", lastPlayedAt: null, openRounds: [] }));
  /** @param {Holding} holding */
  const option = ({ currency, decimals, balance, openRounds }) => {
    const isOffered = site.currencies.some(({ code }) => code === currency);
    const notes = [...openRounds.map(describe), !isOffered && t("currency.withdrawn")].filter(Boolean).join(" ");
    const figure = formatAmount(balance, decimals);
    return button(
      {
        class: "holding",
        "aria-label": currency,
        "aria-description": `${t("currency.balance", { amount: figure })} ${notes}`.trim(),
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
    title: t("currency.title"),
    content: [
      h("p", { class: "muted" }, t("currency.separate")),
      h("div", { class: "stack tight" }, [...holdings, ...unused].map(option)),
    ],
  });
}
