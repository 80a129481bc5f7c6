// Time played and net result in a game's header, and the reality check that they feed.

import { api } from "../shared/api.js";
import { byId, fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { formatChange } from "../shared/money.js";
import { formatCountdown } from "../shared/time.js";
import { button } from "../shared/widgets.js";
import { isUnauthorized } from "../shell/session.js";
import { showLimits } from "./limits.js";
import { RealityCheck } from "./reality-check.js";
import { Sitting } from "./sitting.js";

/** @import { Shell } from "../shell/shell.js" */

const TICK_MS = 1000;
/** A win may come with no news of the balance, as when the casino's own wallet is slow. */
const STALE_MS = 30_000;

export class PlayMeter {
  #shell;
  #sitting;
  #check;
  #time = h("strong", { id: "time-played" });
  #net = h("strong", { id: "net-result" });
  /** @type {bigint | null} null while unknown */
  #netResult = null;
  #checkEveryMs = 0;
  #refreshedAt = 0;
  #outdated = false;
  #refreshing = false;
  #tokenExpired = false;

  /**
   * @param {Shell} shell
   * @param {string} userId
   */
  constructor(shell, userId) {
    this.#shell = shell;
    this.#sitting = new Sitting(userId);
    this.#check = new RealityCheck(shell, () => this.#sitting.acknowledge());
  }

  /** Resolves once the opening result is known, so that the first bet is counted. */
  async start() {
    this.#sitting.tick();
    await this.#refresh();
    const figure = (/** @type {string} */ label, /** @type {Node} */ value) =>
      h("p", {}, h("span", { class: "label" }, label), value);
    const limits = button({ class: "quiet compact", onclick: () => showLimits(this.#shell) }, icon("sliders"), "Limits");
    byId("topbar").append(
      h(
        "div",
        { class: "play-meter", role: "group", "aria-label": "This session" },
        figure("Played", this.#time),
        figure("Net", this.#net),
        limits,
      ),
    );
    this.#render();
    setInterval(() => this.#tick(), TICK_MS);
    document.addEventListener("visibilitychange", () => this.#tick());
  }

  /** Money has moved. However fast the play, the server is asked once a tick. */
  outdate() {
    this.#outdated = true;
  }

  #tick() {
    if (document.hidden) return;
    const isNew = this.#sitting.tick();
    if (isNew || this.#outdated || Math.abs(Date.now() - this.#refreshedAt) > STALE_MS) this.#refresh();
    this.#render();
  }

  async #refresh() {
    if (this.#refreshing || this.#tokenExpired) return;
    this.#refreshing = true;
    this.#outdated = false;
    this.#refreshedAt = Date.now();
    try {
      const activity = await api("/api/user/activity", { token: this.#shell.session?.token });
      this.#checkEveryMs = Number(activity.realityCheckMinutes) * 60_000;
      this.#netResult = this.#sitting.netResult(activity.netResult, this.#shell.currency);
    } catch (error) {
      // An open game outlives its token, and a figure that has stopped moving would mislead.
      this.#tokenExpired = isUnauthorized(error);
      this.#netResult = null;
    }
    this.#refreshing = false;
    this.#render();
  }

  #render() {
    const { playedMs, uncheckedMs } = this.#sitting;
    const netResult = this.#netResult;
    fill(this.#time, formatCountdown(playedMs - (playedMs % 1000)));
    fill(this.#net, netResult === null ? "…" : formatChange(netResult, this.#shell.currency));
    this.#net.className = !netResult ? "" : netResult < 0n ? "loss" : "gain";
    if (this.#checkEveryMs > 0 && uncheckedMs >= this.#checkEveryMs) this.#check.show(playedMs, netResult);
    else this.#check.hide();
  }
}
