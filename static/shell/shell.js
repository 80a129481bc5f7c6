// What surrounds every game: signing in, the header with its balance and menu, and the connection banner.

import { PlayMeter } from "../protection/meter.js";
import { api, isTransient, isUnauthorized } from "../shared/api.js";
import { isLaunchLink, updateCasinoTab } from "../shared/casino-tab.js";
import { abandonDialogs } from "../shared/dialog-stack.js";
import { byId, fill, h, whenShown } from "../shared/dom.js";
import { nameOf } from "../shared/games.js";
import { icon } from "../shared/icons.js";
import { DEMO, formatAmount, toDecimal, toMinor } from "../shared/money.js";
import { wordsFor } from "../shared/refusal-words.js";
import { servedSite } from "../shared/site.js";
import { sleep } from "../shared/sleep.js";
import { t } from "../shared/text.js";
import { toast } from "../shared/toast.js";
import { button, iconButton } from "../shared/widgets.js";
import { askToSignIn, sayWhyReloaded } from "./account.js";
import { BalanceRefresh } from "./balance-refresh.js";
import { dressPage, linkLogo } from "./brand.js";
import { exitControl, isLaunched } from "./casino-links.js";
import { findSession, WrongCurrency } from "./find-session.js";
import { languageButton } from "./languages.js";
import { openMenu } from "./menu.js";
import { onPageFault } from "./page-faults.js";
import { tellParent } from "./parent-frame.js";
import { Payments } from "./payments.js";
import { Restrictions } from "./restrictions.js";
import { askedCurrency, isCountryDenied, signIn, storedSession, whenCountryDenied } from "./session.js";
import { guardTaps } from "./tap-guard.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Currency, Decimal } from "../shared/money.js" */
/** @import { Session, Site } from "./session.js" */

const RETRY_MS = 2000;

export class Shell {
  /** @type {Site} */
  site = servedSite;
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
  #gameId = "";
  /** @type {Promise<unknown>} the restrictions and limits */
  #known = Promise.resolve();
  #hasToldReady = false;
  /** @type {bigint | undefined} */
  #toldBalance;
  #balanceRefresh = new BalanceRefresh(this, () => this.#tellBalance());
  #notices = h("div", { class: "page notices stack tight live-region", role: "status" });
  #balanceText = h("strong", { id: "balance" });
  #banner = h("div", { class: "connection", role: "status" });
  #cover = h("main", { class: "cover" }, h("span", { class: "spinner" }), h("p", { class: "muted" }, t("common.loading")));

  /** @param {() => void} [onHelp] */
  constructor(onHelp) {
    this.#onHelp = onHelp;
    if (storedSession()?.launched) updateCasinoTab({});
    dressPage();
    guardTaps();
    onPageFault(() => this.#ownUp());
    // Whoever is signed in already may have a round to finish, so their page stays.
    whenCountryDenied((error) => (this.session ? Promise.reject(error) : this.#stop(error)));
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
      this.session = await this.retry(() => findSession(this.site, gameId));
    } catch (error) {
      await this.#stop(error);
    }
    linkLogo();
    sayWhyReloaded();
    this.#drawHeader();
  }

  /**
   * For a game. Resolves once there is a player: from a launch link, from before, a new guest, or by logging in.
   * @param {string} gameId
   */
  async enter(gameId) {
    const hadAccount = storedSession()?.user.kind === "registered" && !storedSession()?.launched;
    const isFreshLaunch = isLaunchLink();
    this.#gameId = gameId;
    await this.load(gameId);
    if (!this.session && this.site.demoEnabled && !hadAccount && (askedCurrency() ?? DEMO) === DEMO) {
      this.session = await this.retry(() => signIn("guest")).catch((error) => this.#stop(error));
    }
    this.session ??= await this.#demandLogin(hadAccount);
    this.#drawHeader();
    this.#meter = new PlayMeter(this);
    this.#known = Promise.all([this.#meter.start(), this.followAccount()]);
    // The player may be back from the casino's cashier.
    if (!isFreshLaunch) this.#balanceRefresh.cameIntoView();
    return this.session;
  }

  /** Keeps the player's restrictions and pending payments up to date. Resolves once they are first known. */
  followAccount() {
    const refresh = () => Promise.all([this.restrictions.refresh(), this.payments.refresh()]);
    whenShown(refresh);
    return refresh();
  }

  /** @param {() => void} listener hears of a change in the balance, the restrictions or the pending payments */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** Swaps the loading screen for the game, once the player's restrictions and limits are known. */
  async reveal() {
    await this.#known;
    if (this.hasEnded) return;
    this.#cover.remove();
    byId("main").hidden = false;
    if (!this.#hasToldReady) tellParent("ready", { game: this.#gameId });
    this.#hasToldReady = true;
  }

  /** @param {string} label */
  exitButton(label) {
    return exitControl({ class: "button" }, label);
  }

  /** @param {{roundId?: string | number, amount: bigint}} round */
  roundStarted({ roundId, amount }) {
    tellParent("round-started", { ...this.#aboutRound(roundId), amount: toDecimal(amount, this.currency.decimals) });
  }

  /** @param {{roundId?: string | number, payout: bigint}} round */
  roundEnded({ roundId, payout }) {
    tellParent("round-ended", { ...this.#aboutRound(roundId), payout: toDecimal(payout, this.currency.decimals) });
  }

  /** Whether the player came from a casino, which then keeps their account. */
  get isLaunched() {
    return isLaunched();
  }

  /** Ends play on this page, for a player who has no other page to go to. */
  stopPlaying() {
    this.hasEnded = true;
    this.showMessage(t("casino.stopped"), t("casino.openAgain"));
  }

  /**
   * Covers the game with a message and what can be done about it.
   * @param {string} title
   * @param {string} text
   * @param {Child[]} actions
   */
  showMessage(title, text, ...actions) {
    abandonDialogs();
    const back = exitControl({ class: actions.some(Boolean) ? "button" : "button primary" }, t("casino.back"));
    const mark = h("img", { src: this.site.brand.logoUrl, alt: "", height: 56 });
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
    else if (this.isLaunched) this.showMessage(t("session.ended"), t("casino.openAgain"));
    else {
      this.showMessage(
        t("session.ended"),
        t("session.signInAgain"),
        button({ class: "primary", onclick: () => location.reload() }, t("common.continue")),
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
        await sleep(RETRY_MS);
      }
    }
  }

  /** @param {boolean} connected */
  setConnected(connected) {
    if (connected || this.hasEnded) fill(this.#banner);
    else if (!this.#banner.hasChildNodes())
      fill(this.#banner, h("p", { class: "row" }, h("span", { class: "spinner" }), t("common.reconnecting")));
  }

  /** @returns {Currency} */
  get currency() {
    return { code: this.session?.user.currency ?? "", decimals: this.session?.user.decimals ?? 0 };
  }

  /** The bet limits of the player's currency. One that is turned off has none. */
  get terms() {
    return this.site.currencies.find(({ code }) => code === this.currency.code);
  }

  /** Whether the player's money is in the operator's wallet, which never holds play money. */
  get isOnOperatorWallet() {
    return Boolean(this.site.operatorWallet) && this.currency.code !== DEMO;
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
    const game = this.site.games.find(({ id }) => id === gameId);
    return game ? nameOf(game) : gameId;
  }

  /** @param {{currency: string, balance: Decimal}} update */
  setBalance({ currency, balance }) {
    if (!this.session || currency !== this.currency.code) return;
    this.#meter?.markStale();
    this.session.user.balance = String(balance);
    this.balance = toMinor(balance, this.currency.decimals);
    this.#balanceText.textContent = formatAmount(this.balance, this.currency.decimals);
    if (this.balance !== this.#toldBalance) this.#tellBalance();
    this.restrictions.markStale();
    this.payments.markStale();
    this.#changed();
  }

  /** @param {import("./account.js").Mode} mode */
  async signIn(mode) {
    if (!this.isLaunched && (await askToSignIn(this.site, mode))) location.reload();
  }

  /** Says that the page is at fault, where it would seem to be waiting for the network. */
  #ownUp() {
    const isLoading = this.#cover.isConnected && this.#cover.querySelector(".spinner");
    if (isLoading) this.#cannotStart(t("error.inPage"));
    else if (this.#banner.hasChildNodes()) toast(t("error.inPage"), "bad");
    this.setConnected(true);
  }

  /** @param {string} reason */
  #cannotStart(reason) {
    this.showMessage(t("error.cannotStart"), reason, button({ onclick: () => location.reload() }, t("common.tryAgain")));
  }

  #tellBalance() {
    const { code, decimals } = this.currency;
    this.#toldBalance = this.balance;
    tellParent("balance", { balance: toDecimal(this.balance, decimals), currency: code });
  }

  /** @param {string | number} [roundId] */
  #aboutRound(roundId) {
    return { game: this.#gameId, roundId: roundId?.toString() ?? null, currency: this.currency.code };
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
      if (this.isLaunched) return this.showMessage(t("session.ended"), t("casino.openAgain"));
      /** @param {import("./account.js").Mode} mode */
      const ask = (mode) => askToSignIn(this.site, mode).then((session) => session && resolve(session));
      this.showMessage(
        askedCurrency() ? t("session.logInFor", { currency: askedCurrency() }) : t("session.logIn"),
        expired ? t("session.expired") : t("session.needsAccount"),
        button({ class: "primary", onclick: () => ask("login") }, t("common.logIn")),
        this.site.registration && button({ onclick: () => ask("register") }, t("common.createAccount")),
      );
    });
  }

  /**
   * @param {unknown} error
   * @returns {Promise<never>} never settles, since the page cannot go on
   */
  #stop(error) {
    fill(byId("tools"), languageButton());
    if (error instanceof WrongCurrency) this.showMessage(error.title, error.message);
    else if (isCountryDenied(error)) this.showMessage(t("casino.notInCountry"), wordsFor(error));
    else if (!isUnauthorized(error)) this.#cannotStart(wordsFor(error));
    else if (isLaunchLink())
      this.showMessage(t("casino.deadLink"), t("casino.newLink"));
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
    if (!session) return fill(byId("tools"), languageButton());
    this.setBalance(session.user);
    fill(
      byId("tools"),
      this.#onHelp &&
        button(
          { class: "quiet help", "aria-label": t("common.howToPlay"), onclick: this.#onHelp },
          icon("help"),
          h("span", {}, t("common.howToPlay")),
        ),
      h(
        "p",
        { class: "row balance" },
        icon("wallet"),
        h("span", { class: "visually-hidden" }, t("common.balance")),
        this.#balanceText,
        h("span", { class: "label" }, session.user.currency),
      ),
      this.#onHelp && document.fullscreenEnabled && fullScreenButton(),
      iconButton("menu", t("menu.title"), { onclick: () => openMenu(this, session, this.gameMenu()) }),
    );
  }
}

function fullScreenButton() {
  const toggle = () =>
    (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(() =>
      toast(t("error.refused"), "bad"),
    );
  const element = iconButton("expand", t("header.fullScreen"), { class: "quiet", onclick: toggle });
  document.addEventListener("fullscreenchange", () =>
    fill(element, icon(document.fullscreenElement ? "shrink" : "expand")),
  );
  return element;
}
