// The console's frame: logging in, the tabs, the warnings, and which panel the address names.

import { byId, fill, h, setAttributes } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { messageOf, toast, toastError } from "../shared/toast.js";
import { button, iconButton, notice } from "../shared/widgets.js";
import { gameName, games, loadGames } from "./kit/games.js";
import { loginScreen, setupScreen } from "./kit/login.js";
import { watchOrders } from "./kit/orders.js";
import { patch, poll } from "./kit/polling.js";
import { admin, may, session, setSession, token } from "./kit/session.js";
import { forgetViewStates, ViewState } from "./kit/view-state.js";
import { PANELS } from "./panels.js";

const BANNER_INTERVAL_MS = 10_000;

const [tools, tabs, banners, stage] = ["tools", "tabs", "banners", "panel"].map(byId);
const orders = h("div", { class: "stack tight", role: "status" });
banners.after(orders);
let visit = new AbortController();
/** @type {ViewState | null} the one whose panel is on the stage */
let drawn = null;

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function beginVisit() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

/** @param {HTMLElement} screen */
function showScreen(screen) {
  beginVisit();
  closeDialogs();
  forgetViewStates();
  drawn = null;
  tabs.hidden = true;
  [tools, banners, orders].forEach((part) => fill(part));
  fill(stage, screen);
  screen.querySelector("input")?.focus();
}

/** @param {string} [message] */
function askToLogIn(message) {
  setSession(null);
  showScreen(loginScreen(enter, message));
}

async function logOut() {
  try {
    await admin("logout", { method: "POST" });
    askToLogIn();
  } catch (error) {
    toastError(error);
  }
}

function enter() {
  drawFrame();
  route();
}

function drawFrame() {
  const { me } = session;
  if (!me) return;
  fill(
    tools,
    h(
      "a",
      { class: "button quiet me", href: "#/account", title: "Your account" },
      icon("user"),
      h("span", { class: "truncate" }, me.name),
      h("span", { class: "badge" }, me.role),
    ),
    iconButton("logout", "Log out", { class: "quiet", onclick: logOut }),
  );
  const listed = PANELS.filter((panel) => panel.icon && may(panel.permission));
  fill(
    tabs,
    listed.map((panel) => h("a", { href: `#/${panel.route}` }, panel.icon && icon(panel.icon), panel.title)),
  );
  tabs.hidden = false;
}

/** Follows a change of the member's own role. */
async function refreshRole() {
  const me = await admin("me", { background: true });
  if (!session.me || me.role === session.me.role) return;
  session.me = me;
  closeDialogs();
  toast(`Your role is now ${me.role}.`);
  drawFrame();
  route(true);
}

/** @param {{paused: string[], warnings: string[]}} controls */
function showBanners({ paused, warnings }) {
  const names = paused.map(gameName).join(", ");
  const notices = warnings.map((warning) => notice("bad", warning));
  for (const { name } of games.filter((game) => !game.console))
    notices.push(notice("warn", `The console's part for ${name} could not be loaded, so some of its details are missing.`));
  if (paused.length > 0)
    notices.push(notice("warn", h("strong", {}, `Paused: ${names}.`), " No new stakes are taken. Open rounds finish."));
  patch(banners, notices);
}

/** @param {boolean} [isReload] keeps the old view, and the place in it, until the new one is ready */
async function route(isReload = false) {
  const setup = new URLSearchParams(location.hash.slice(1));
  if (setup.has("setup")) {
    history.replaceState(null, "", location.pathname);
    return showScreen(setupScreen(setup, enter));
  }
  if (!session.me) return askToLogIn();

  const signal = beginVisit();
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, ...parts] = path.split("/");
  const panel = PANELS.find((panel) => panel.route === name) ?? PANELS[0];
  document.title = `${panel.title} · Croupier console`;
  for (const tab of tabs.querySelectorAll("a")) {
    setAttributes(tab, { "aria-current": tab.hash === `#/${panel.tab ?? panel.route}` ? "page" : null });
  }
  if (!isReload) {
    drawn?.noteScroll(stage);
    drawn = null;
    closeDialogs();
    fill(stage, h("p", { class: "empty" }, "Loading…"));
  }
  const viewState = ViewState.here();
  const refreshBanners = () =>
    Promise.all([
      admin("controls", { background: true }).then((controls) => signal.aborted || showBanners(controls)),
      refreshRole(),
    ]);
  poll(signal, BANNER_INTERVAL_MS, refreshBanners);

  const reload = () => route(true);
  if (may("pay")) watchOrders(orders, signal, reload);
  else fill(orders);
  try {
    await loadGames();
    refreshBanners().catch(() => {});
    const content = await panel.render({
      parts: parts.map(decodeURIComponent),
      query: new URLSearchParams(search),
      viewState,
      signal,
      reload,
    });
    if (signal.aborted) return;
    drawn?.noteScroll(stage);
    fill(stage, content);
    drawn = viewState;
    viewState.restoreScroll(stage);
    if (!isReload) (stage.querySelector("input[autofocus]")?.closest("input") ?? stage).focus({ preventScroll: true });
  } catch (error) {
    if (!signal.aborted) showFailure(error, reload);
  }
}

/** @type {(error: unknown, retry: () => void) => void} */
const showFailure = (error, retry) =>
  fill(stage, notice("bad", messageOf(error)), h("p", {}, button({ onclick: retry }, "Try again")));

async function start() {
  session.onEnd = () => askToLogIn("Your session has ended. Log in again.");
  session.onForbidden = () => refreshRole().catch(() => {});
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => route());
  if (!token() || location.hash.startsWith("#setup=")) return route();
  try {
    session.me = await admin("me");
    enter();
  } catch (error) {
    if (token()) showFailure(error, () => location.reload());
  }
}

start();
