// The reports and files, all for the same days.

import { fill, h } from "../../shared/dom.js";
import { messageOf } from "../../shared/toast.js";
import { button, emptyNote, hint, notice } from "../../shared/widgets.js";
import { currenciesOf, dayRule } from "../kit/format.js";
import { form, valuesOf } from "../kit/forms.js";
import { games } from "../kit/games.js";
import { card, downloadButton, slowPart } from "../kit/parts.js";
import { admin } from "../kit/session.js";
import { balances } from "../reports/balances.js";
import { campaignsReport } from "../reports/campaigns.js";
import { lastDays } from "../reports/days.js";
import { playersReport } from "../reports/players.js";
import { revenue } from "../reports/revenue.js";

/** @import { Days } from "../reports/days.js" */

/**
 * @param {(typeof games)[number]} game
 * @param {Days} days
 */
function gameReport(game, days) {
  try {
    return game.console?.report?.(days);
  } catch (error) {
    return card(game.name, null, notice("bad", messageOf(error)));
  }
}

/** @type {import("../kit/types.js").Panel} */
export const reports = {
  route: "reports",
  title: "Reports",
  icon: "chart",
  permission: "review",
  async render({ query, viewState }) {
    const [held, controls] = await Promise.all([admin("reports/balances"), admin("controls")]);
    const ofRevenue = h("div", { class: "stack scrolling" });
    const [ofPlayers, ofCampaigns, ofGames] = [1, 2, 3].map(() => h("div", { class: "stack" }));
    const choices = h("div", { class: "row wrap", role: "group", "aria-label": "Currency" });
    let chosen = query.get("currency") ?? "";
    let asked = {};

    /** @param {Days} days */
    async function load(days) {
      asked = days;
      /** @type {(import("../reports/revenue.js").Row & {currency: string})[]} */
      const rows = await admin(`reports/ggr?${new URLSearchParams(days)}`);
      if (asked !== days) return;
      const currencies = currenciesOf(rows);
      const buttons = currencies.map((currency) => {
        const onclick = () => {
          viewState.setQuery({ currency });
          show(currency);
        };
        return button({ class: "compact", onclick }, currency);
      });
      /** @param {string} currency */
      async function show(currency) {
        chosen = currency;
        buttons.forEach((choice, index) => (choice.ariaPressed = String(currencies[index] === currency)));
        fill(ofRevenue, revenue(rows.filter((row) => row.currency === currency), days));
        await slowPart(ofPlayers, playersReport(days, currency));
      }
      fill(choices, buttons);
      choices.hidden = playersCard.hidden = rows.length === 0;
      fill(ofGames, games.map((game) => gameReport(game, days)));
      if (rows.length === 0) fill(ofRevenue, emptyNote("No round ended on these days."));
      await Promise.all([
        rows.length > 0 && show(currencies.includes(chosen) ? chosen : currencies[0]),
        slowPart(ofCampaigns, campaignsReport(days)),
      ]);
    }

    const usual = lastDays(controls.today);
    const opening = { from: query.get("from") ?? usual.from, to: query.get("to") ?? usual.to };
    const dates = form({
      class: "inline-form",
      fields: [
        { name: "from", label: "From", value: opening.from, attributes: { type: "date" } },
        { name: "to", label: "To", value: opening.to, attributes: { type: "date" } },
      ],
      action: "Show",
      submit: ({ from, to }) => load({ from, to }).then(() => viewState.setQuery({ from, to })),
    });
    /** @type {(label: string, path: string, more?: () => Record<string, string>) => HTMLElement} */
    const csv = (label, path, more) =>
      downloadButton(label, () => {
        const days = valuesOf(dates);
        if (!days.from || !days.to) throw new Error("Choose both days first.");
        // The screen follows, so that it never shows other days than the file.
        dates.requestSubmit();
        return `${path}?${new URLSearchParams({ ...days, ...more?.(), format: "csv" })}`;
      });
    const playersCard = card("By player", csv("Players CSV", "reports/players", () => ({ currency: chosen })), ofPlayers);
    playersCard.hidden = true;

    await load(opening).catch((error) => fill(ofRevenue, notice("bad", messageOf(error))));
    return [
      balances(held),
      card(
        "Days",
        [csv("Every stake CSV", "stakes"), csv("Transfers CSV", "transfers")],
        dates,
        hint(`For these two files, and the reports below. ${dayRule(controls)}`),
      ),
      card(
        "Gross gaming revenue",
        csv("Revenue CSV", "reports/ggr"),
        hint("Stakes less wins, refunds and bonus wins, by the day a round ended."),
        choices,
        ofRevenue,
      ),
      playersCard,
      card("Free bets by campaign", csv("Free bets CSV", "reports/bonuses"), ofCampaigns),
      ofGames,
    ];
  },
};
