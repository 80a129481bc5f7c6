import { byId, fill, h } from "../shared/dom.js";
import { blurbOf, nameOf } from "../shared/games.js";
import { icon } from "../shared/icons.js";
import { pageAddress } from "../shared/language.js";
import { t } from "../shared/text.js";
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
if (shell.isLaunched) shell.showMessage(t("casino.gamesThere"), t("casino.openThere"));
else showLobby();

// The Back button can bring this page out of the browser's cache as it was before the game.
addEventListener("pageshow", (event) => event.persisted && location.reload());

function showLobby() {
  followResetLink();
  addEventListener("hashchange", followResetLink);
  fill(byId("games"), site.games.map(gameCard));
  const logIn = button({ class: site.demoEnabled ? "" : "primary", onclick: () => shell.signIn("login") }, t("common.logIn"));
  const register = site.registration && button({ onclick: () => shell.signIn("register") }, t("common.createAccount"));
  if (session) welcomePlayer(session.user, [logIn, register]);
  else welcomeVisitor([logIn, register]);
  byId("verify").setAttribute("href", pageAddress("/verify"));
  shell.reveal();
}

/** @param {import("../shared/games.js").Game} game */
function gameCard(game) {
  const [name, currency] = [nameOf(game), askedCurrency()];
  const addressOf = (query = {}) => pageAddress(`/${game.id}`, { ...(currency && { currency }), ...query });
  const link = { class: "button primary", href: addressOf(), "aria-label": t("lobby.playGame", { game: name }) };
  const actions = h("div", { class: "row" }, h("a", link, icon("play"), t("common.play")));
  if (game.lobbyScript) addGameParts(shell, game, actions, addressOf);
  return h(
    "li",
    { class: "game" },
    h("img", { src: `/games/${game.id}/cover.svg`, alt: "", width: 360, height: 220 }),
    h("div", { class: "game-text" }, h("h2", {}, name), h("p", { class: "muted" }, blurbOf(game)), actions),
  );
}

/**
 * @param {import("../shell/session.js").User} user
 * @param {import("../shared/dom.js").Child[]} accountButtons
 */
function welcomePlayer({ kind, nickname: name }, accountButtons) {
  const isGuest = kind === "guest";
  fill(byId("welcome"), isGuest ? t("lobby.welcomeGuest", { name }) : t("lobby.welcome", { name }));
  const transactions = button({ onclick: () => showTransactions(shell) }, icon("receipt"), t("transactions.title"));
  fill(byId("welcome-actions"), transactions, isGuest && accountButtons);
  const limit = h("div");
  byId("welcome-actions").after(limit);
  shell.onChange(() => fill(limit, !shell.restrictions.forbid() && shell.restrictions.limitNotice()));
  shell.followAccount();
  followBalance(shell);
}

/** @param {import("../shared/dom.js").Child[]} accountButtons */
function welcomeVisitor(accountButtons) {
  const becomeGuest = () => signIn("guest").then(() => location.reload(), toastError);
  fill(byId("welcome"), site.demoEnabled ? t("lobby.tryDemo") : t("lobby.logIn"));
  fill(byId("welcome-actions"), site.demoEnabled && button({ onclick: becomeGuest }, t("lobby.asGuest")), accountButtons);
}
