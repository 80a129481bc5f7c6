// Pauses, the colour game's settings, currencies, and what only the settings file changes.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { toast } from "../../shared/toast.js";
import { button, notice } from "../../shared/widgets.js";
import { currencies } from "../currencies.js";
import { editing, emptyDraft, requireUnchanged } from "../edits.js";
import { GAME_NAMES, moment } from "../format.js";
import { DECIMAL, form, formDialog, OPTIONAL_REASON } from "../forms.js";
import { badge, card, facts, hint } from "../parts.js";
import { backups, restoreSteps } from "../recovery.js";
import { admin, may } from "../session.js";

/** @import { Fact } from "../types.js" */

const COLOR_SETTINGS = "/api/game/settings";
const DAY_MS = 86_400_000;

/**
 * @param {string} game
 * @param {boolean} isPaused
 * @param {string[]} paused
 * @param {() => void} reload
 */
function pauseButton(game, isPaused, paused, reload) {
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
        if (isPaused && game === "all") requireUnchanged(paused, (await admin("controls")).paused, reload);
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
      may("configure") && pauseButton(game, isPaused, paused, reload),
    );
  });
  const all = may("configure") && [
    paused.length > 0 && pauseButton("all", true, paused, reload),
    paused.length < games.length && pauseButton("all", false, paused, reload),
  ];
  return card("Games", all, h("ul", { class: "games plain" }, rows));
}

/**
 * A new period length waits for midnight, and so does the betting time that goes with it.
 * @param {any} settings
 * @param {any} period the current one, if the clock answered
 * @param {string} offset such as "+02:00"
 * @returns {string | null} when, if there is such a wait
 */
function scheduleWait(settings, period, offset) {
  const seconds = (Date.parse(period?.endTime) - Date.parse(period?.startTime)) / 1000;
  if (!period || seconds === settings.periodDuration) return null;
  const aMidnight = Date.parse(`1970-01-01T00:00:00${offset}`);
  const next = aMidnight + (Math.floor((Date.parse(period.startTime) - aMidnight) / DAY_MS) + 1) * DAY_MS;
  return (
    `Periods of ${settings.periodDuration} seconds, with ${settings.bettingDuration} for betting, begin at midnight ` +
    `UTC${offset}, which is ${moment(new Date(next).toISOString())} here. Until then they last ${seconds} seconds.`
  );
}

/**
 * @param {any} settings
 * @param {(settings: any) => string | null} waitOf
 * @param {import("../panels.js").Visit} visit
 */
function colorSettings(settings, waitOf, { place, reload }) {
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
    { name: "bettingDuration", label: "Betting (seconds)", attributes: DECIMAL },
  ];
  const fields = specs.map((spec) => ({ ...spec, value: settings[spec.name] }));
  const editor = () =>
    form({
      class: "grid-form",
      action: "Save settings",
      ...editing({
        fields: specs,
        shown: settings,
        read: () => admin(COLOR_SETTINGS),
        // Limits that were saved in another currency count only once they are saved again.
        always: settings.paused ? ["minBetAmount", "maxBetAmount"] : [],
        draft: place.keep("colour settings", emptyDraft()),
        save: async (edited, rest) => {
          const saved = await admin(COLOR_SETTINGS, { method: "PUT", body: { ...edited, ...rest } });
          const wait = ("periodDuration" in edited || "bettingDuration" in edited) && waitOf(saved);
          toast(`Saved. ${wait || "It applies from the next period."}`, "good");
          reload();
        },
      }),
    });
  const wait = waitOf(settings);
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
    wait && notice("info", wait),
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
  async render(visit) {
    const { reload } = visit;
    const [state, color, terms, period] = await Promise.all([
      ...["controls", COLOR_SETTINGS, "currencies"].map((path) => admin(path)),
      // A stuck clock must not keep anyone from the pause buttons.
      Promise.race([
        admin("/api/game/period/current").catch(() => null),
        new Promise((none) => setTimeout(none, 2000)),
      ]),
    ]);
    const offset = state.fileSettings.find((/** @type {Fact} */ { name }) => name === "color.utc_offset").value;
    const waitOf = (/** @type {any} */ settings) => scheduleWait(settings, period, offset);
    return [
      state.restore && restoreSteps(state.restore),
      h("div", { class: "columns lopsided" }, pauses(state.paused, reload), backups(state.backup)),
      h("div", { class: "columns lopsided" }, colorSettings(color, waitOf, visit), fileSettings(state.fileSettings)),
      currencies(terms, reload),
    ];
  },
};
