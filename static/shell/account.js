// The forms for logging in, registering and changing currency.

import { openDialog } from "../shared/dialog.js";
import { fill, h } from "../shared/dom.js";
import { messageOf, toastError } from "../shared/toast.js";
import { button, field, notice } from "../shared/widgets.js";
import { signIn } from "./session.js";

/** @import { Session, Site } from "./session.js" */
/** @typedef {"login" | "register"} Mode */

const WORDS = {
  login: { title: "Log in", other: "New here?" },
  register: { title: "Create account", other: "Have an account?" },
};

/**
 * Resolves to the new session, or to null when dismissed.
 * @param {Site} site
 * @param {Mode} mode
 * @returns {Promise<Session | null>}
 */
export function askToSignIn(site, mode) {
  return new Promise((resolve) => {
    /** @param {Session | Promise<Session | null>} outcome */
    const finish = (outcome) => {
      resolve(outcome);
      dialog.close();
    };
    const other = mode === "login" ? "register" : "login";
    const swap = h(
      "button",
      { type: "button", class: "link", onclick: () => finish(askToSignIn(site, other)) },
      WORDS[other].title,
    );
    const dialog = openDialog({
      title: WORDS[mode].title,
      content: [
        credentialsForm(mode, finish),
        site.registration && h("p", { class: "muted" }, `${WORDS[mode].other} `, swap),
      ],
    });
    dialog.closed.then(() => resolve(null));
  });
}

/**
 * @param {Mode} mode
 * @param {(session: Session) => void} onSignedIn
 */
function credentialsForm(mode, onSignedIn) {
  const username = h("input", {
    class: "input",
    autocomplete: "username",
    autocapitalize: "none",
    spellcheck: "false",
    required: true,
    autofocus: true,
  });
  const password = h("input", {
    class: "input",
    type: "password",
    autocomplete: mode === "login" ? "current-password" : "new-password",
    required: true,
  });
  const problem = h("div", { role: "alert", hidden: true });
  const submit = button({ type: "submit", class: "primary large" }, WORDS[mode].title);
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      onSignedIn(await signIn(mode, { body: { username: username.value.trim(), password: password.value } }));
    } catch (error) {
      problem.hidden = false;
      fill(problem, notice("bad", messageOf(error)));
      password.focus();
    }
    submit.disabled = false;
  };
  return h(
    "form",
    { class: "stack", onsubmit },
    field("Username", username).element,
    field("Password", password, { hint: mode === "register" ? "At least 8 characters." : undefined }).element,
    problem,
    submit,
  );
}

/**
 * Reloads the page as the same player in another currency.
 * @param {Session} session
 * @param {string} currency
 */
export function switchCurrency({ token }, currency) {
  signIn("currency", { token, body: { currency } }).then(() => location.reload(), toastError);
}

/**
 * @param {Site} site
 * @param {Session} session
 */
export function chooseCurrency(site, session) {
  const options = site.currencies.map(({ code }) =>
    button({ "aria-pressed": code === session.user.currency, onclick: () => switchCurrency(session, code) }, code),
  );
  openDialog({
    title: "Currency",
    content: [
      h("p", { class: "muted" }, "You have a separate balance in each currency. Nothing is converted."),
      h("div", { class: "tiles" }, options),
    ],
  });
}
