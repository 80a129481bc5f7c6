// The drawer behind the header's menu button.

import { showLimits } from "../protection/limits.js";
import { confirmAction, openDialog } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { toastError } from "../shared/toast.js";
import { switchInput } from "../shared/widgets.js";
import { changePassword } from "./account.js";
import { chooseCurrency } from "./currencies.js";
import { signOut } from "./session.js";

/** @import { IconName } from "../shared/icons.js" */
/** @import { Shell } from "./shell.js" */
/** @import { Session } from "./session.js" */

/**
 * What a game adds to the drawer.
 * @typedef {{avatar?: Node, underName?: Node, items?: Node[]}} GameMenu
 */

const KINDS = { guest: "Guest, with play money", registered: "Logged in", operator: "Signed in by your casino" };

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
  const kind = session.launched ? "operator" : session.user.kind;
  const { site } = shell;
  const returnUrl = shell.returnUrl;
  const profile = h(
    "div",
    { class: "profile" },
    avatar ?? h("span", { class: "avatar" }, icon("user")),
    h(
      "div",
      { class: "grow" },
      h("strong", { class: "truncate", title: nickname }, nickname),
      underName ?? h("span", { class: "muted small" }, KINDS[kind]),
    ),
  );
  const account = h(
    "div",
    { class: "menu-group" },
    menuItem("receipt", "My transactions", () =>
      import("./transactions.js").then(({ showTransactions }) => showTransactions(shell), toastError),
    ),
    menuItem("sliders", "Limits and breaks", () => showLimits(shell)),
    kind === "registered" &&
      !site.operatorWallet &&
      site.currencies.length > 1 &&
      menuItem("wallet", "Change currency", () => chooseCurrency(shell, session)),
    kind === "registered" && menuItem("lock", "Change password", () => changePassword(session)),
    kind === "guest" && menuItem("login", "Log in", () => shell.signIn("login")),
    kind === "guest" && site.registration && menuItem("user", "Create account", () => shell.signIn("register")),
    kind !== "operator" && menuItem("logout", "Log out", () => logOut(session)),
    returnUrl && h("a", { class: "menu-item", href: returnUrl, target: "_top" }, icon("back"), "Back to the casino"),
  );
  const credit = h(
    "p",
    { class: "menu-credit muted small" },
    "Powered by ",
    h("img", { src: "/favicon.svg", alt: "", width: 18, height: 18 }),
    h("strong", {}, " Croupier"),
  );
  openDialog({
    title: "Menu",
    shape: "drawer",
    content: [profile, items.length > 0 && h("div", { class: "menu-group" }, items), account, credit],
  });
}

/** @param {Session} session */
async function logOut(session) {
  const question = {
    title: "Log out?",
    text: "A guest has no password, so you cannot come back to this balance.",
    action: "Log out",
  };
  if (session.user.kind === "guest" && !(await confirmAction(question))) return;
  signOut(session).then(() => location.assign("/"), toastError);
}
