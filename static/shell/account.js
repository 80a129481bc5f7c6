// The forms for logging in, registering and choosing a password, and changing currency.

import { changeAddress } from "../shared/address.js";
import { api, ApiError } from "../shared/api.js";
import { openDialog } from "../shared/dialog.js";
import { fill, h } from "../shared/dom.js";
import { tabStore } from "../shared/storage.js";
import { t, tNodes } from "../shared/text.js";
import { messageOf, toast, toastError } from "../shared/toast.js";
import { button, field, hint, linkButton, notice } from "../shared/widgets.js";
import { askedCurrency, inCurrency, remember, signIn, storedSession } from "./session.js";

/** @import { Session, Site } from "./session.js" */
/** @typedef {"login" | "register"} Mode */
/** @typedef {{label: string, autocomplete: string, hint?: string}} Entry */

const WORDS = {
  login: {
    title: t("common.logIn"),
    other: "account.newHere",
    toGuest: t("account.guestStays"),
  },
  register: {
    title: t("common.createAccount"),
    other: "account.haveOne",
    toGuest: t("account.guestKeeps"),
  },
};
const USERNAME = { label: t("account.username"), autocomplete: "username" };
const PASSWORD = { label: t("account.password"), autocomplete: "current-password" };
const NEW_PASSWORD = { label: t("account.newPassword"), autocomplete: "new-password", hint: t("account.passwordHint") };

/**
 * @param {Record<string, Entry>} entries named as in the API
 * @param {string} action
 * @param {(values: Record<string, string>) => Promise<unknown>} send
 */
function credentialsForm(entries, action, send) {
  const fields = new Map(
    Object.entries(entries).map(([name, { label, autocomplete, hint }], index) => {
      const kind = autocomplete === "username" ? { autocapitalize: "none", spellcheck: "false" } : { type: "password" };
      const input = h("input", { class: "input", dir: "ltr", autocomplete, required: true, autofocus: index === 0, ...kind });
      return [name, field(label, input, { hint })];
    }),
  );
  const problem = h("div", { role: "alert", hidden: true });
  const submit = button({ type: "submit", class: "primary large" }, action);
  const onsubmit = async () => {
    submit.disabled = true;
    problem.hidden = true;
    try {
      await send(Object.fromEntries([...fields].map(([name, { control }]) => [name, control.value])));
    } catch (error) {
      const culprit = error instanceof ApiError ? fields.get(error.reply?.field) : undefined;
      culprit?.setError(messageOf(error));
      problem.hidden = Boolean(culprit);
      fill(problem, !culprit && notice("bad", messageOf(error)));
      (culprit ?? [...fields.values()].pop())?.control.focus();
    }
    submit.disabled = false;
  };
  const elements = [...fields.values()].map(({ element }) => element);
  return h("form", { class: "stack", onsubmit }, elements, problem, submit);
}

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
    const swap = linkButton(WORDS[other].title, () => finish(askToSignIn(site, other)));
    const { title, toGuest } = WORDS[mode];
    const password = mode === "login" ? PASSWORD : { ...NEW_PASSWORD, label: PASSWORD.label };
    const dialog = openDialog({
      title,
      content: [
        storedSession()?.user.kind === "guest" && h("p", { class: "muted" }, toGuest),
        credentialsForm({ username: USERNAME, password }, title, (values) => signIn(mode, values).then(finish)),
        site.registration && h("p", { class: "muted" }, tNodes(WORDS[mode].other, { link: swap })),
        mode === "login" && hint(t("account.forgotten")),
      ],
    });
    dialog.closed.then(() => resolve(null));
  });
}

/** @param {Session} session */
export function changePassword(session) {
  const entries = { currentPassword: { ...PASSWORD, label: t("account.currentPassword") }, newPassword: NEW_PASSWORD };
  const form = credentialsForm(entries, t("account.changePassword"), async (body) => {
    remember({ ...session, ...(await api("/api/user/password", { method: "PUT", token: session.token, body })) });
    reloadSaying(t("account.passwordChanged"));
  });
  const note = h("p", { class: "muted" }, t("account.logsOutOthers"));
  openDialog({ title: t("account.changePassword"), content: [note, form] });
}

/** If the address is a reset link from support, asks for the new password. */
export function followResetLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("reset");
  if (!token) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  const form = credentialsForm({ newPassword: NEW_PASSWORD }, t("account.setPassword"), async (values) => {
    await signIn("password-reset", { ...values, token });
    reloadSaying(t("account.passwordSet"));
  });
  openDialog({ title: t("account.choosePassword"), content: form });
}

/**
 * Reloads the page as the same player in another currency.
 * @param {Session} session
 * @param {string} currency
 */
export function switchCurrency(session, currency) {
  inCurrency(session, currency).then((switched) => {
    remember(switched);
    if (askedCurrency()) changeAddress({ currency });
    location.reload();
  }, toastError);
}

/** @param {string} message */
function reloadSaying(message) {
  tabStore.set("reloadedFor", message);
  location.reload();
}

/** Says what the page was reloaded for. */
export function sayWhyReloaded() {
  const message = tabStore.get("reloadedFor");
  tabStore.set("reloadedFor", null);
  if (message) toast(message, "good");
}
