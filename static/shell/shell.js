// What surrounds every game: signing in, the header with its balance and menu, and the connection banner.

import { PlayMeter } from "../protection/meter.js";
import { api, isTransient, isUnauthorized } from "../shared/api.js";
import { byId, fill, h } from "../shared/dom.js";
import { drawIcons, icon } from "../shared/icons.js";
import { formatAmount, toMinor } from "../shared/money.js";
import { toastError } from "../shared/toast.js";
import { button, iconButton } from "../shared/widgets.js";
import { askToSignIn, sayWhyReloaded } from "./account.js";
import { findSession, WrongCurrency } from "./find-session.js";
import { openMenu } from "./menu.js";
import { Payments } from "./payments.js";
import { inPlayersWords } from "./refusals.js";
import { Restrictions } from "./restrictions.js";
import { askedCurrency, DEMO, isLaunchLink, signIn, storedSession } from "./session.js";
import { guardTaps } from "./tap-guard.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Currency, Decimal } from "../shared/money.js" */
/** @import { Session, Site } from "./session.js" */

const RETRY_MS = 2000;

export class Shell {
  /** @type {Site} */
  site = { demoEnabled: false, registration: false, currencies: [], games: [] };
  /** @type {Session | null} */
  session = null;
  hasEnded = false;
  balance = 0n;
  restrictions = new Restrictions(this, () => this.#changed());
  payments = new Payments(this, () => this.#changed());
  /** @type {() => import("./menu.js").GameMenu} */
  gameMenu = () => ({});
  /** @type {() => import("../protection/reality-check.js").Turn | null} */
  runningTurn = () => null;
  /** @type {PlayMeter | undefined} */
  #meter;
  /** @type {(() => void) | undefined} */
  #onHelp;
  /** @type {(() => void)[]} */
  #listeners = [];
  #notices = h("div", { class: "page notices stack tight", role: "status" });
  #balanceText = h("strong", { id: "balance" });
  #banner = h("div", { class: "connection", role: "status" });
  #cover = h("main", { class: "cover" }, h("span", { class: "spinner" }), h("p", { class: "muted" }, "Loading…"));

  /** @param {() => void} [onHelp] */
  constructor(onHelp) {
    this.#onHelp = onHelp;
    drawIcons();
    guardTaps();
    addEventListener("storage", () => this.#checkAfterOtherTab());
    byId("topbar").after(this.#notices);
    byId("topbar").append(this.#banner);
    if (byId("main").hidden) byId("main").after(this.#cover);
  }

  /**
   * For the lobby, where being signed out is fine.
   * @param {string} [gameId]
   */
  async load(gameId) {
    try {
      this.site = await this.retry(() => api("/api/site"));
      this.session = await this.retry(() => findSession(this.site, gameId));
    } catch (error) {
      await this.#stop(error);
    }
    sayWhyReloaded();
    this.#drawHeader();
  }

  /**
   * For a game. Resolves once there is a player: from a launch link, from before, a new guest, or by logging in.
   * @param {string} gameId
   */
  async enter(gameId) {
    const hadAccount = storedSession()?.user.kind === "registered" && !storedSession()?.launched;
    await this.load(gameId);
    if (!this.session && this.site.demoEnabled && !hadAccount && (askedCurrency() ?? DEMO) === DEMO) {
      this.session = await this.retry(() => signIn("guest")).catch((error) => this.#stop(error));
    }
    this.session ??= await this.#demandLogin(hadAccount);
    this.#drawHeader();
    this.#meter = new PlayMeter(this);
    await Promise.all([this.#meter.start(), this.followAccount()]);
    return this.session;
  }

  /** Keeps the player's restrictions and pending payments up to date. Resolves once they are first known. */
  followAccount() {
    const refresh = () => Promise.all([this.restrictions.refresh(), this.payments.refresh()]);
    document.addEventListener("visibilitychange", () => document.hidden || refresh());
    return refresh();
  }

  /** @param {() => void} listener hears of a change in the balance, the restrictions or the pending payments */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** Swaps the loading screen for the game. */
  reveal() {
    if (this.hasEnded) return;
    this.#cover.remove();
    byId("main").hidden = false;
  }

  /**
   * Covers the game with a message and what can be done about it.
   * @param {string} title
   * @param {string} text
   * @param {Child[]} actions
   */
  showMessage(title, text, ...actions) {
    for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
    const back =
      this.returnUrl && h("a", { class: "button", href: this.returnUrl, target: "_top" }, "Back to the casino");
    const mark = h("img", { src: "/favicon.svg", alt: "", width: 56, height: 56 });
    fill(
      this.#cover,
      h("div", { class: "panel stack" }, mark, h("h2", {}, title), h("p", { class: "muted" }, text), actions, back),
    );
    byId("main").hidden = true;
    byId("main").after(this.#cover);
    this.setConnected(true);
  }

  /** Tells the player that their token no longer works. */
  sessionEnded() {
    this.hasEnded = true;
    const [own, stored] = [this.session, storedSession()];
    // A new password, or a guest's new account, gives the same player a new token.
    if (own && stored?.user.userId === own.user.userId && stored.token !== own.token) location.reload();
    else if (stored?.launched) {
      this.showMessage(
        "Your session has ended",
        "Open the game again from your casino. Any open round is waiting for you.",
      );
    } else {
      this.showMessage(
        "Your session has ended",
        "Continue to sign in again.",
        button({ class: "primary", onclick: () => location.reload() }, "Continue"),
      );
    }
  }

  /**
   * A call as the player.
   * @param {string} path
   * @param {import("../shared/api.js").RequestOptions} [options]
   */
  async api(path, options) {
    try {
      return await api(path, { token: this.session?.token, ...options });
    } catch (error) {
      if (isUnauthorized(error)) this.sessionEnded();
      throw error;
    }
  }

  /**
   * Repeats a harmless call for as long as the server cannot be reached.
   * @template Result
   * @param {() => Promise<Result>} attempt
   */
  async retry(attempt) {
    for (let failed = false; ; failed = true) {
      try {
        const result = await attempt();
        if (failed) this.setConnected(true);
        return result;
      } catch (error) {
        if (!isTransient(error)) throw error;
        this.setConnected(false);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /** @param {boolean} connected */
  setConnected(connected) {
    if (connected || this.hasEnded) fill(this.#banner);
    else if (!this.#banner.hasChildNodes())
      fill(this.#banner, h("p", {}, h("span", { class: "spinner" }), "Reconnecting…"));
  }

  /** @returns {Currency} */
  get currency() {
    return { code: this.session?.user.currency ?? "", decimals: this.session?.user.decimals ?? 0 };
  }

  /**
   * @param {string} code
   * @returns {Currency}
   */
  currencyOf(code) {
    // A currency that has since been turned off is not listed; no currency has more than 8 decimals.
    return [this.currency, ...this.site.currencies].find((currency) => currency.code === code) ?? { code, decimals: 8 };
  }

  /** @param {string} gameId */
  gameName(gameId) {
    return this.site.games.find(({ id }) => id === gameId)?.name ?? gameId;
  }

  get returnUrl() {
    const url = storedSession()?.returnUrl;
    return url && /^https?:\/\//i.test(url) ? url : undefined;
  }

  /** @param {{currency: string, balance: Decimal}} update */
  setBalance({ currency, balance }) {
    if (!this.session || currency !== this.currency.code) return;
    this.#meter?.markStale();
    this.session.user.balance = String(balance);
    this.balance = toMinor(balance, this.currency.decimals);
    this.#balanceText.textContent = formatAmount(this.balance, this.currency.decimals);
    this.restrictions.markStale();
    this.payments.markStale();
    this.#changed();
  }

  /** @param {import("./account.js").Mode} mode */
  async signIn(mode) {
    if (await askToSignIn(this.site, mode)) location.reload();
  }

  /** Another tab may have ended this page's session. */
  #checkAfterOtherTab() {
    if (this.session && this.session.token !== storedSession()?.token) this.api("/api/user/profile").catch(() => {});
  }

  /**
   * @param {boolean} expired
   * @returns {Promise<Session>}
   */
  #demandLogin(expired) {
    return new Promise((resolve) => {
      /** @param {import("./account.js").Mode} mode */
      const ask = (mode) => askToSignIn(this.site, mode).then((session) => session && resolve(session));
      this.showMessage(
        askedCurrency() ? `Log in to play in ${askedCurrency()}` : "Log in to play",
        expired ? "Your session has ended. Any open round is waiting for you." : "You need an account to play here.",
        button({ class: "primary", onclick: () => ask("login") }, "Log in"),
        this.site.registration && button({ onclick: () => ask("register") }, "Create account"),
      );
    });
  }

  /**
   * @param {unknown} error
   * @returns {Promise<never>} never settles, since the page cannot go on
   */
  #stop(error) {
    if (error instanceof WrongCurrency) this.showMessage(error.title, error.message);
    else if (!isUnauthorized(error))
      this.showMessage(
        "The game cannot start",
        inPlayersWords(error),
        button({ onclick: () => location.reload() }, "Try again"),
      );
    else if (isLaunchLink())
      this.showMessage("This link no longer works", "Open the game again from your casino to get a new one.");
    else this.sessionEnded();
    return new Promise(() => {});
  }

  #changed() {
    const notices = [this.restrictions.notice(), this.payments.notice()].filter((notice) => notice !== null);
    // A screen reader speaks them each time that they are drawn.
    if (notices.map((notice) => notice.textContent).join("") !== this.#notices.textContent) fill(this.#notices, notices);
    for (const listener of this.#listeners) listener();
  }

  #drawHeader() {
    const { session } = this;
    if (!session) return fill(byId("tools"));
    this.setBalance(session.user);
    fill(
      byId("tools"),
      this.#onHelp &&
        button(
          { class: "quiet help", "aria-label": "How to play?", onclick: this.#onHelp },
          icon("help"),
          h("span", {}, "How to play?"),
        ),
      h(
        "p",
        { class: "balance" },
        icon("wallet"),
        h("span", { class: "visually-hidden" }, "Balance"),
        this.#balanceText,
        h("span", { class: "label" }, session.user.currency),
      ),
      this.#onHelp && document.fullscreenEnabled && fullScreenButton(),
      iconButton("menu", "Menu", { onclick: () => openMenu(this, session, this.gameMenu()) }),
    );
  }
}

function fullScreenButton() {
  const toggle = () =>
    (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(
      toastError,
    );
  const element = iconButton("expand", "Full screen", { class: "quiet", onclick: toggle });
  document.addEventListener("fullscreenchange", () =>
    fill(element, icon(document.fullscreenElement ? "shrink" : "expand")),
  );
  return element;
}
