import { byId, fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { toastError } from "../shared/toast.js";
import { button } from "../shared/widgets.js";
import { followResetLink } from "../shell/account.js";
import { followBalance } from "../shell/balance.js";
import { askedCurrency, signIn } from "../shell/session.js";
import { Shell } from "../shell/shell.js";
import { showTransactions } from "../shell/transactions.js";
import { addGameParts } from "./game-parts.js";

const shell = new Shell();
await shell.load();
const { site, session } = shell;
followResetLink();
addEventListener("hashchange", followResetLink);

const currency = askedCurrency();
fill(byId("games"), site.games.map(gameCard));
// Shown any sooner, it would be pushed down by the cards.
byId("fairness").hidden = false;

/** @param {import("../shared/games.js").Game} game */
function gameCard(game) {
  const { id, name, blurb } = game;
  const addressOf = (query = {}) => `/${id}?${new URLSearchParams({ ...(currency && { currency }), ...query })}`.replace(/\?$/, "");
  const play = h("a", { class: "button primary", href: addressOf(), "aria-label": `Play ${name}` }, icon("play"), "Play");
  const actions = h("div", { class: "row" }, play);
  if (game.lobbyScript) addGameParts(shell, game, actions, addressOf);
  return h(
    "li",
    { class: "game" },
    h("img", { src: `/games/${id}/cover.svg`, alt: "", width: 360, height: 220 }),
    h("div", { class: "game-text" }, h("h2", {}, name), h("p", { class: "muted" }, blurb), actions),
  );
}

const logIn = button({ class: site.demoEnabled ? "" : "primary", onclick: () => shell.signIn("login") }, "Log in");
const register = site.registration && button({ onclick: () => shell.signIn("register") }, "Create account");

if (session) {
  const isGuest = session.user.kind === "guest";
  fill(
    byId("welcome"),
    isGuest
      ? `You are playing as ${session.user.nickname}, a guest with play money.`
      : `Welcome, ${session.user.nickname}.`,
  );
  const transactions = button({ onclick: () => showTransactions(shell) }, icon("receipt"), "My transactions");
  fill(byId("welcome-actions"), transactions, isGuest && !session.launched && [logIn, register]);
  const limit = h("div");
  byId("welcome-actions").after(limit);
  shell.onChange(() => fill(limit, !shell.restrictions.forbid() && shell.restrictions.limitNotice()));
  shell.followAccount();
  followBalance(shell);
} else {
  const becomeGuest = () => signIn("guest").then(() => location.reload(), toastError);
  fill(
    byId("welcome"),
    site.demoEnabled ? "Pick a game and start at once with DEMO play money. No account needed." : "Log in to play.",
  );
  fill(byId("welcome-actions"), site.demoEnabled && button({ onclick: becomeGuest }, "Play as guest"), logIn, register);
}

// The Back button can bring this page out of the browser's cache as it was before the game.
addEventListener("pageshow", (event) => event.persisted && location.reload());
