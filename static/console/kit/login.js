// What stands before the console: the login, and a set-up link's choice of password.

import { api } from "../../shared/api.js";
import { h } from "../../shared/dom.js";
import { hint, notice } from "../../shared/widgets.js";
import { form, refusal } from "./forms.js";
import { setSession } from "./session.js";

/** @import { Children } from "../../shared/dom.js" */
/** @import { Field } from "./forms.js" */

/** @type {Field} */
const NAME = { name: "name", label: "Name", attributes: { autocomplete: "username", autocapitalize: "none" } };
const UNSEEN = { type: "password", autocomplete: "new-password" };

/** @type {Field[]} */
export const NEW_PASSWORD = [
  { name: "password", label: "New password", hint: "At least 8 characters.", attributes: UNSEEN },
  { name: "again", label: "New password again", attributes: UNSEEN },
];
/** @type {Field} */
export const CODE = {
  name: "code",
  label: "Authenticator code",
  attributes: { inputmode: "numeric", autocomplete: "one-time-code" },
};

/** @param {Record<string, string>} values */
export function checkRepeat({ password, again }) {
  if (password !== again) throw refusal("again", "The two passwords differ.");
}

/**
 * @param {string} title
 * @param {Children} children
 */
const screen = (title, ...children) => h("section", { class: "panel stack login" }, h("h2", {}, title), ...children);

/**
 * @param {() => void} enter
 * @param {string} [message]
 */
export function loginScreen(enter, message) {
  const login = form({
    fields: [
      NAME,
      { name: "password", label: "Password", attributes: { type: "password", autocomplete: "current-password" } },
      { ...CODE, optional: true, hidden: true },
    ],
    action: "Log in",
    submit: async (body) => {
      setSession(await api("/api/admin/login", { body }));
      enter();
    },
  });
  const help = hint(
    "No account yet? The server prints the first admin's link when it starts. Lost your password? Ask an admin, or run ",
    h("code", {}, "croupier staff reset NAME"),
    ".",
  );
  return screen("Staff login", message && notice("info", message), login, help);
}

/**
 * @param {URLSearchParams} link
 * @param {() => void} enter
 */
export function setupScreen(link, enter) {
  const name = link.get("name");
  const setup = form({
    fields: [{ ...NAME, value: name, attributes: { ...NAME.attributes, readonly: name !== null } }, ...NEW_PASSWORD],
    action: name ? "Set password" : "Create admin",
    submit: async (values) => {
      checkRepeat(values);
      setSession(
        await api("/api/admin/setup", {
          body: { token: link.get("setup"), name: values.name, password: values.password },
        }),
      );
      enter();
    },
  });
  return screen(name ? "Choose your password" : "Create the first admin", hint("This link works once."), setup);
}
