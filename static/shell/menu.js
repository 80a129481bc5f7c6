// The drawer behind the header's menu button.

import { showLimits } from "../protection/limits.js";
import { confirmAction, openDialog } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { pageAddress } from "../shared/language.js";
import { t, tNodes } from "../shared/text.js";
import { toastError } from "../shared/toast.js";
import { switchInput } from "../shared/widgets.js";
import { changePassword } from "./account.js";
import { exitControl } from "./casino-links.js";
import { chooseCurrency } from "./currencies.js";
import { chooseLanguage } from "./languages.js";
import { signOut } from "./session.js";
import { showTransactions } from "./transactions.js";

/** @import { IconName } from "../shared/icons.js" */
/** @import { Shell } from "./shell.js" */
/** @import { Session } from "./session.js" */

/**
 * What a game adds to the drawer.
 * @typedef {{avatar?: Node, underName?: Node, items?: Node[]}} GameMenu
 */

const OUR_NAME = "Croupier";

/**
 * A row that closes the drawer and then acts.
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 */
export function menuItem(name, label, action) {
  return h("button", { type: "button", class: "menu-item", onclick: fromMenu(action) }, icon(name), label);
}

/**
 * @param {() => unknown} action
 * @returns {(event: Event) => void} a listener for a control inside the drawer
 */
export const fromMenu = (action) => (event) => {
  /** @type {Element} */ (event.target).closest("dialog")?.close();
  action();
};

/**
 * @param {IconName} name
 * @param {string} label
 * @param {boolean} checked
 * @param {(on: boolean) => void} onChange
 */
export function menuSwitch(name, label, checked, onChange) {
  const input = switchInput({ checked });
  input.addEventListener("change", () => onChange(input.checked));
  return h("label", { class: "menu-item" }, icon(name), h("span", { class: "grow" }, label), input);
}

/**
 * @param {Shell} shell
 * @param {Session} session
 * @param {GameMenu} gameMenu
 */
export function openMenu(shell, session, { avatar, underName, items = [] }) {
  const { nickname } = session.user;
  const kind = shell.isLaunched ? "operator" : session.user.kind;
  const { site } = shell;
  const standing = session.user.kind === "guest" ? "guest" : kind;
  const profile = h(
    "div",
    { class: "row profile" },
    avatar ?? h("span", { class: "disc avatar" }, icon("user")),
    h(
      "div",
      { class: "grow" },
      h("strong", { class: "truncate", title: nickname }, h("bdi", {}, nickname)),
      underName ?? h("span", { class: "muted small" }, t(`menu.kind.${standing}`)),
    ),
  );
  const account = h(
    "div",
    { class: "menu-group" },
    menuItem("receipt", t("transactions.title"), () => showTransactions(shell)),
    menuItem("sliders", t("limits.title"), () => showLimits(shell)),
    menuItem("globe", t("menu.language"), chooseLanguage),
    kind === "registered" &&
      !site.operatorWallet &&
      site.currencies.length > 1 &&
      menuItem("wallet", t("menu.changeCurrency"), () => chooseCurrency(shell, session)),
    kind === "registered" && menuItem("lock", t("account.changePassword"), () => changePassword(session)),
    kind === "guest" && menuItem("login", t("common.logIn"), () => shell.signIn("login")),
    kind === "guest" && site.registration && menuItem("user", t("common.createAccount"), () => shell.signIn("register")),
    kind !== "operator" && menuItem("logout", t("menu.logOut"), () => logOut(session)),
    exitControl({ class: "menu-item" }, icon("back"), t("casino.back")),
  );
  const mark = h("img", { src: site.brand.iconUrl, alt: "", width: 18, height: 18 });
  const credit =
    site.brand.name === OUR_NAME &&
    h("p", { class: "menu-credit muted small" }, tNodes("menu.poweredBy", { name: h("strong", {}, mark, " ", OUR_NAME) }));
  openDialog({
    title: t("menu.title"),
    shape: "drawer",
    content: [profile, items.length > 0 && h("div", { class: "menu-group" }, items), account, credit],
  });
}

/** @param {Session} session */
async function logOut(session) {
  const question = {
    title: t("menu.logOutQuestion"),
    text: t("menu.guestLoses"),
    action: t("menu.logOut"),
  };
  if (session.user.kind === "guest" && !(await confirmAction(question))) return;
  signOut(session).then(() => location.assign(pageAddress("/")), toastError);
}
