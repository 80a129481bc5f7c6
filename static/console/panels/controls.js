// Pauses, the colour game's settings, currencies, and what only the settings file changes.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { toast } from "../../shared/toast.js";
import { button, notice } from "../../shared/widgets.js";
import { currencies } from "../currencies.js";
import { GAME_NAMES } from "../format.js";
import { DECIMAL, form, formDialog, OPTIONAL_REASON } from "../forms.js";
import { badge, card, facts, hint } from "../parts.js";
import { admin, may } from "../session.js";

/** @import { Fact } from "../types.js" */

/**
 * @param {string} game
 * @param {boolean} isPaused
 * @param {() => void} reload
 */
function pauseButton(game, isPaused, reload) {
  const [verb, name] = [isPaused ? "Resume" : "Pause", GAME_NAMES[game] ?? "all games"];
  const onclick = () =>
    formDialog({
      title: `${verb} ${name}`,
      text: isPaused
        ? "New stakes are taken again at once."
        : "New stakes stop at once. Rounds that are open finish and pay as usual.",
      fields: [OPTIONAL_REASON],
      action: verb,
      danger: !isPaused,
      submit: async ({ reason }) => {
        await admin(verb.toLowerCase(), { body: { game, reason } });
        reload();
      },
    });
  return button(
    { class: "compact", "aria-label": `${verb} ${name}`, onclick },
    icon(isPaused ? "play" : "pause"),
    game === "all" ? `${verb} all` : verb,
  );
}

/**
 * @param {string[]} paused
 * @param {() => void} reload
 */
function pauses(paused, reload) {
  const games = Object.keys(GAME_NAMES);
  const rows = games.map((game) => {
    const isPaused = paused.includes(game);
    return h(
      "li",
      { class: "row" },
      h("strong", { class: "grow" }, GAME_NAMES[game]),
      isPaused ? badge("paused", "warn") : badge("open", "good"),
      may("configure") && pauseButton(game, isPaused, reload),
    );
  });
  const all = may("configure") && [
    paused.length > 0 && pauseButton("all", true, reload),
    paused.length < games.length && pauseButton("all", false, reload),
  ];
  return card("Games", all, h("ul", { class: "games plain" }, rows));
}

/**
 * @param {any} settings
 * @param {() => void} reload
 */
function colorSettings(settings, reload) {
  /** @type {import("../forms.js").Field[]} */
  const specs = [
    {
      name: "drawMode",
      label: "Draw",
      options: [
        ["lowest_total", "Lowest total"],
        ["random", "Random"],
      ],
    },
    { name: "winMultiplier", label: "Win multiplier", attributes: DECIMAL },
    { name: "minBetAmount", label: `Lowest bet (${settings.currency})`, attributes: DECIMAL },
    { name: "maxBetAmount", label: `Highest bet (${settings.currency})`, attributes: DECIMAL },
    { name: "periodDuration", label: "Period (seconds)", attributes: DECIMAL },
    { name: "bettingDuration", label: "Betting time (seconds)", attributes: DECIMAL },
  ];
  const fields = specs.map((spec) => ({ ...spec, value: settings[spec.name] }));
  const editor = () =>
    form({
      class: "grid-form",
      fields: [...fields, OPTIONAL_REASON],
      action: "Save settings",
      submit: async (body) => {
        await admin("/api/game/settings", { method: "PUT", body });
        toast("Saved. The next period opens with these settings.", "good");
        reload();
      },
    });
  const best = `${Math.floor((Number(settings.winMultiplier) / 3) * 1000 + 1e-6) / 10}%`;
  const rule =
    settings.drawMode === "random"
      ? hint(`A random draw at this multiplier returns ${best} of stakes.`)
      : notice(
          "warn",
          `Lowest total wins: the stakes decide the result. It returns at most ${best}, and nothing to a player who is alone. Do not use it with real money.`,
        );
  const shown = may("configure")
    ? editor()
    : facts(
        fields.map(({ label, value, options }) => [label, options?.find(([choice]) => choice === value)?.[1] ?? value]),
      );
  return card(
    "Colour prediction",
    null,
    rule,
    shown,
    hint("Changes apply from the next period, and a new period length from the next midnight."),
  );
}

/** @param {Fact[]} settings */
const fileSettings = (settings) =>
  card(
    "Settings file",
    null,
    facts(settings.map(({ name, value }) => [name, h("code", {}, value)])),
    hint("To change these, edit the file and restart."),
  );

/** @type {import("../panels.js").Panel} */
export const controls = {
  route: "controls",
  title: "Controls",
  icon: "sliders",
  permission: "view",
  async render({ reload }) {
    const [state, color, terms] = await Promise.all(
      ["controls", "/api/game/settings", "currencies"].map((path) => admin(path)),
    );
    return [
      pauses(state.paused, reload),
      h("div", { class: "columns lopsided" }, colorSettings(color, reload), fileSettings(state.fileSettings)),
      currencies(terms, reload),
    ];
  },
};
