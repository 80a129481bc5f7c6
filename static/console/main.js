// The console's frame: logging in, the tabs, the warnings, and which panel the address names.

import { byId, fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { messageOf, toast, toastError } from "../shared/toast.js";
import { badge, button, emptyNote, iconButton, notice } from "../shared/widgets.js";
import { concernNotice, concernsOf } from "./overview/concerns.js";
import { loadGames } from "./kit/games.js";
import { loginScreen, setupScreen } from "./kit/login.js";
import { watchOrders } from "./kit/orders.js";
import { patch, poll } from "./kit/polling.js";
import { admin, may, session, setSession, token } from "./kit/session.js";
import { forgetViewStates, reloadPanel, ViewState } from "./kit/view-state.js";
import { PANELS } from "./panels.js";
import { drawTabs, markTab } from "./tabs.js";

const BANNER_INTERVAL_MS = 10_000;

const [tools, tabs, banners, stage] = ["tools", "tabs", "banners", "panel"].map(byId);
const orders = h("div", { class: "stack tight", role: "status" });
const siblings = h("nav", { class: "row wrap" });
banners.after(orders, siblings);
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
  [tools, banners, orders, siblings].forEach((part) => fill(part));
  fill(stage, screen);
  screen.querySelector("input")?.focus();
}

/** @param {string} [message] */
function askToLogIn(message) {
  setSession(null);
  showScreen(loginScreen(enter, message));
}

const logOut = () => admin("logout", { method: "POST" }).then(() => askToLogIn(), toastError);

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
      badge(me.role),
    ),
    iconButton("logout", "Log out", { class: "quiet", onclick: logOut }),
  );
  drawTabs(tabs);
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
  // Addresses such as `#/?sort=restarts` have always meant Actors.
  const panel = PANELS.find((panel) => panel.route === (name || (search && "actors"))) ?? PANELS[0];
  document.title = `${panel.title} · Croupier console`;
  markTab(tabs, siblings, panel);
  if (!isReload) {
    drawn?.noteScroll(stage);
    drawn = null;
    closeDialogs();
    fill(stage, emptyNote("Loading…"));
  }
  const viewState = ViewState.here();
  async function showConcerns() {
    const concerns = panel.showsConcerns ? [] : concernsOf(await admin("controls", { background: true }));
    if (!signal.aborted) patch(banners, concerns.map((concern) => concernNotice(concern, panel.route)));
  }
  const refreshBanners = () => Promise.all([showConcerns(), refreshRole()]);
  poll(signal, BANNER_INTERVAL_MS, refreshBanners);

  if (may("pay")) watchOrders(orders, signal);
  else fill(orders);
  try {
    await loadGames();
    refreshBanners().catch(() => {});
    const content = await panel.render({
      parts: parts.map(decodeURIComponent),
      query: new URLSearchParams(search),
      viewState,
      signal,
    });
    if (signal.aborted) return;
    drawn?.noteScroll(stage);
    fill(stage, content);
    drawn = viewState;
    viewState.restoreScroll(stage);
    if (!isReload) (stage.querySelector("input[autofocus]")?.closest("input") ?? stage).focus({ preventScroll: true });
  } catch (error) {
    if (!signal.aborted) showFailure(error, reloadPanel);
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
  addEventListener("reload-panel", () => route(true));
  if (!token() || location.hash.startsWith("#setup=")) return route();
  try {
    session.me = await admin("me");
    enter();
  } catch (error) {
    if (token()) showFailure(error, () => location.reload());
  }
}

start();
