// The classic table's settings, and its words in the console.

import { editing, emptyDraft } from "../../console/kit/edits.js";
import { moment } from "../../console/kit/format.js";
import { DECIMAL, form } from "../../console/kit/forms.js";
import { card, facts } from "../../console/kit/parts.js";
import { admin, may } from "../../console/kit/session.js";
import { reloadPanel } from "../../console/kit/view-state.js";
import { h } from "../../shared/dom.js";
import { sleep } from "../../shared/sleep.js";
import { DAY_MS } from "../../shared/time.js";
import { toast } from "../../shared/toast.js";
import { hint, notice } from "../../shared/widgets.js";
import { readTables, tablesCard } from "./console-tables.js";
import { bestReturn } from "./rule.js";

const SETTINGS = "/api/game/settings";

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
 * @param {import("../../console/kit/types.js").Visit} visit
 */
function settingsCard(settings, waitOf, { viewState }) {
  /** @type {import("../../console/kit/forms.js").Field[]} */
  const fields = [
    { name: "drawMode", label: "Draw", options: { lowest_total: "Lowest total", random: "Random" } },
    { name: "winMultiplier", label: "Win multiplier", attributes: DECIMAL },
    { name: "minBetAmount", label: `Lowest bet (${settings.currency})`, attributes: DECIMAL },
    { name: "maxBetAmount", label: `Highest bet (${settings.currency})`, attributes: DECIMAL },
    { name: "periodDuration", label: "Period (seconds)", attributes: DECIMAL },
    { name: "bettingDuration", label: "Betting (seconds)", attributes: DECIMAL },
  ];
  const editor = () =>
    form({
      class: "grid-form",
      action: "Save settings",
      ...editing({
        fields,
        shown: settings,
        read: () => admin(SETTINGS),
        // Limits that were saved in another currency count only once they are saved again.
        always: settings.paused ? ["minBetAmount", "maxBetAmount"] : [],
        draft: viewState.keep("colour settings", emptyDraft()),
        save: async (edited, rest) => {
          const saved = await admin(SETTINGS, { method: "PUT", body: { ...edited, ...rest } });
          const wait = ("periodDuration" in edited || "bettingDuration" in edited) && waitOf(saved);
          toast(`Saved. ${wait || "It applies from the next period."}`, "good");
          reloadPanel();
        },
      }),
    });
  const wait = waitOf(settings);
  const best = bestReturn(settings);
  const rule =
    settings.drawMode === "random"
      ? hint(`A random draw at this multiplier returns ${best} of stakes, less what rounding takes.`)
      : notice(
          "warn",
          `Lowest total wins: the stakes decide the result. It returns at most ${best}, and nothing to a player who is alone. Do not use it with real money.`,
        );
  const shown = may("configure")
    ? editor()
    : facts(fields.map(({ name, label, options }) => [label, options?.[settings[name]] ?? settings[name]]));
  return card(
    "Colour Prediction: the classic table",
    null,
    rule,
    wait && notice("info", wait),
    shown,
    hint("Changes apply from the next period, and a new period length from the next midnight."),
  );
}

/** @type {import("../../console/kit/games.js").GameConsole} */
export default {
  stylesheet: "console.css",
  actorNames: { color_clock: "Colour clock" },
  sharedRoundOf: ({ id, state }) => state?.periodId && (id === "main" ? state.periodId : `${id}-${state.periodId}`),
  // A voided period has a seed, but no winner.
  canVerify: (inputs) => "reported" in inputs,
  sharedRoundWords: {
    choice: "Colour",
    noChoice: "withheld",
    voiding: "Every bet on this period goes back to its player, and no colour is drawn.",
  },
  logWords: {
    drawMode: "Draw",
    "drawMode=lowest_total": "lowest total",
    periodDuration: "Period (seconds)",
    bettingDuration: "Betting (seconds)",
    maxHouseLoss: "Ceiling",
  },
  async settings(visit, fileSettings) {
    const [tables, settings, period] = await Promise.all([
      readTables(),
      admin(SETTINGS),
      // A stuck clock must not keep anyone from the settings.
      Promise.race([admin("/api/game/period/current").catch(() => null), sleep(2000)]),
    ]);
    const offset = fileSettings.find(({ name }) => name === "color.utc_offset")?.value ?? "+00:00";
    const classic = settingsCard(settings, (saved) => scheduleWait(saved, period, offset), visit);
    return h("div", { class: "stack" }, tablesCard(tables, visit.signal), classic);
  },
};
