// Pauses, countries, the games' own settings, currencies, and what only the settings file changes.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { messageOf } from "../../shared/toast.js";
import { badge, hint, notice } from "../../shared/widgets.js";
import { requireUnchanged } from "../kit/edits.js";
import { changeButton, OPTIONAL_REASON } from "../kit/forms.js";
import { gameName, games } from "../kit/games.js";
import { card, facts } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";
import { countries } from "./countries.js";
import { currencies } from "./currencies.js";
import { backups, restoreSteps } from "./recovery.js";

/** @import { Fact } from "../kit/types.js" */

const SETTINGS_TIMEOUT_MS = 5000;

/**
 * @param {string} game
 * @param {boolean} isPaused
 * @param {string[]} paused
 */
function pauseButton(game, isPaused, paused) {
  const [verb, name] = [isPaused ? "Resume" : "Pause", game === "all" ? "all games" : gameName(game)];
  /** @type {import("../kit/forms.js").Change} */
  const change = {
    title: `${verb} ${name}`,
    text: isPaused
      ? "New stakes are taken again at once."
      : "New stakes stop at once. Rounds that are open finish and pay as usual.",
    fields: [OPTIONAL_REASON],
    action: verb,
    danger: !isPaused,
    submit: async ({ reason }) => {
      if (isPaused && game === "all") requireUnchanged(paused, (await admin("controls")).paused);
      await admin(verb.toLowerCase(), { body: { game, reason } });
    },
  };
  const label = [icon(isPaused ? "play" : "pause"), game === "all" ? `${verb} all` : verb];
  return changeButton(label, change, { "aria-label": change.title });
}

/** @param {string[]} paused */
function pauses(paused) {
  const rows = games.map(({ id: game, name }) => {
    const isPaused = paused.includes(game);
    return h(
      "li",
      { class: "row" },
      h("strong", { class: "grow" }, name),
      isPaused ? badge("paused", "warn") : badge("open", "good"),
      may("configure") && pauseButton(game, isPaused, paused),
    );
  });
  const all = may("configure") && [
    paused.length > 0 && pauseButton("all", true, paused),
    paused.length < games.length && pauseButton("all", false, paused),
  ];
  return card("Games", all, h("ul", { class: "games plain" }, rows));
}

/**
 * One that fails or stalls must not keep anyone from the pause buttons.
 * @param {(typeof games)[number]} game
 * @param {import("../kit/types.js").Visit} visit
 * @param {Fact[]} fileSettings
 */
async function gameSettings(game, visit, fileSettings) {
  try {
    return await Promise.race([
      game.console?.settings?.(visit, fileSettings),
      new Promise((_, reject) => setTimeout(reject, SETTINGS_TIMEOUT_MS, "No answer came in time.")),
    ]);
  } catch (error) {
    return card(game.name, null, notice("bad", `Its settings cannot be shown. ${messageOf(error)}`));
  }
}

/** @param {Fact[]} settings */
const fileSettings = (settings) =>
  card(
    "Settings file",
    null,
    facts(settings.map(({ name, value }) => [name, h("code", {}, value)])),
    hint("To change these, edit the file and restart."),
  );

/** @type {import("../kit/types.js").Panel} */
export const controls = {
  route: "controls",
  title: "Controls",
  icon: "sliders",
  permission: "view",
  async render(visit) {
    const [state, terms, kept] = await Promise.all([admin("controls"), admin("currencies"), admin("countries")]);
    const cards = await Promise.all(games.map((game) => gameSettings(game, visit, state.fileSettings)));
    const own = cards.some(Boolean) && h("div", { class: "stack" }, cards);
    return [
      state.restore && restoreSteps(state.restore),
      h("div", { class: "columns lopsided" }, pauses(state.paused), backups(state.backup)),
      countries(kept),
      h("div", { class: "columns lopsided" }, own, fileSettings(state.fileSettings)),
      currencies(terms),
    ];
  },
};
