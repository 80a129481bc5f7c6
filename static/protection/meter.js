// Time played and net result in a game's header, and the reality check that they feed.

import { api, ApiError, isUnauthorized } from "../shared/api.js";
import { byId, fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { formatChange } from "../shared/money.js";
import { t } from "../shared/text.js";
import { formatCountdown } from "../shared/time.js";
import { button } from "../shared/widgets.js";
import { showLimits } from "./limits.js";
import { RealityCheck } from "./reality-check.js";
import { Sitting } from "./sitting.js";

/** @import { Shell } from "./limits.js" */

const PATH = "/api/user/activity";
const TICK_MS = 1000;
/** The server counts a gap of up to 30 s between two reports as play. */
const REPORT_MS = 20_000;

export class PlayMeter {
  #shell;
  #sitting = new Sitting();
  #check;
  #time = h("strong", { id: "time-played" });
  #net = h("strong", { id: "net-result" });
  #checkEveryMs = 0;
  #reportedAt = -Infinity;
  #wasDue = false;
  #isStale = false;
  #refreshing = false;
  #refused = false;

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    this.#check = new RealityCheck(shell, () => {
      this.#sitting.acknowledge();
      this.#report();
    });
  }

  /** Resolves once the sitting has begun, so that the first bet is counted. */
  async start() {
    await this.#report();
    const figure = (/** @type {string} */ label, /** @type {Node} */ value) =>
      h("p", {}, h("span", { class: "label" }, label), value);
    const onclick = () => showLimits(this.#shell);
    const limits = button({ class: "quiet compact", onclick }, icon("sliders"), h("span", {}, t("meter.limits")));
    byId("topbar").append(
      h(
        "div",
        { class: "row play-meter", role: "group", "aria-label": t("meter.title") },
        figure(t("meter.played"), this.#time),
        figure(t("meter.net"), this.#net),
        limits,
      ),
    );
    setInterval(() => this.#tick(), TICK_MS);
    document.addEventListener("visibilitychange", () => {
      this.markStale();
      this.#tick();
    });
  }

  /** Money has moved. However fast the play, the server is asked once a tick. */
  markStale() {
    this.#isStale = true;
  }

  #tick() {
    if (document.hidden) return;
    this.#sitting.tick();
    this.#render();
    if (this.#refreshing) return;
    if (Math.abs(Date.now() - this.#reportedAt) >= REPORT_MS) this.#report();
    else if (this.#isStale) this.#refresh({});
  }

  #report() {
    this.#reportedAt = Date.now();
    // An answer to the reality check may be the page's last act.
    return this.#refresh({ body: this.#sitting.count, keepalive: true });
  }

  /** @param {import("../shared/api.js").RequestOptions} options */
  async #refresh(options) {
    if (this.#refused) return;
    this.#refreshing = true;
    this.#isStale = false;
    try {
      const { realityCheckMinutes, sitting } = await api(PATH, { ...options, token: this.#shell.session?.token });
      this.#checkEveryMs = realityCheckMinutes * 60_000;
      if (sitting) this.#sitting.adopt(sitting);
      else this.#reportedAt = -Infinity;
    } catch (error) {
      // A figure that has stopped moving would mislead.
      this.#sitting.results = null;
      this.#refused = isUnauthorized(error);
      // An open game outlives its token, but not its session.
      if (!(error instanceof ApiError)) console.error(error);
      else if (this.#refused && !error.reply?.values?.expired) this.#shell.sessionEnded();
    }
    this.#refreshing = false;
    this.#render();
  }

  #render() {
    const { count, uncheckedMs, results: uneven } = this.#sitting;
    const results = uneven?.length === 0 ? [{ amount: 0n, currency: this.#shell.currency }] : uneven;
    fill(this.#time, formatCountdown(count.playedMs - (count.playedMs % 1000)));
    const figures = results?.map(({ amount, currency }, index) => [
      index > 0 && " ",
      h("span", { class: amount === 0n ? "" : amount < 0n ? "loss" : "gain" }, formatChange(amount, currency)),
    ]);
    fill(this.#net, figures?.flat() ?? "…");
    this.#net.parentElement?.classList.toggle("several", (results?.length ?? 0) > 1);
    const isDue = this.#checkEveryMs > 0 && uncheckedMs >= this.#checkEveryMs && !this.#shell.hasEnded;
    const hasFallenDue = isDue && !this.#wasDue;
    this.#wasDue = isDue;
    // Reported at once, so that a reload does not put it off.
    if (hasFallenDue) this.#report();
    if (isDue) this.#check.show(count.playedMs, results);
    else this.#check.hide();
  }
}
