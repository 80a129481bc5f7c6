// The ways from a launched game to the casino's own pages.

import { casinoTab } from "../shared/casino-tab.js";
import { h } from "../shared/dom.js";
import { DEMO } from "../shared/money.js";
import { t } from "../shared/text.js";
import { button } from "../shared/widgets.js";
import { hasParent, tellParent } from "./parent-frame.js";
import { storedSession } from "./session.js";

/** @import { Attributes, Children } from "../shared/dom.js" */
/** @import { Session } from "./session.js" */

/** @param {string | undefined} url */
const ifWebAddress = (url) => (url && /^https?:\/\//i.test(url) ? url : undefined);

export const isLaunched = () => Boolean(casinoTab() ?? storedSession()?.launched);

export function returnUrl() {
  const session = storedSession();
  return ifWebAddress(session?.launched ? session.returnUrl : casinoTab()?.returnUrl);
}

/**
 * A link to `returnUrl`. Without one, a button that leaves it to the framing page; without that, null.
 * @param {Attributes} attributes
 * @param {Children} children
 */
export function exitControl(attributes, ...children) {
  const href = returnUrl();
  if (!href && !(hasParent && isLaunched())) return null;
  const control = href
    ? h("a", { ...attributes, href, target: "_top" }, ...children)
    : h("button", { ...attributes, type: "button" }, ...children);
  control.addEventListener("click", () => tellParent("exit"));
  return control;
}

/**
 * A link to `depositUrl`. Without one, a button that leaves it to the framing page; without that, null.
 * @param {Session | null} session
 */
export function depositControl(session) {
  const href = ifWebAddress(session?.depositUrl);
  const onclick = () => tellParent("deposit");
  if (href) return h("a", { class: "button primary compact", href, target: "_top", onclick }, t("common.deposit"));
  const canAsk = hasParent && session?.launched && session.user.currency !== DEMO;
  return canAsk ? button({ class: "primary compact", onclick }, t("common.deposit")) : null;
}

/**
 * The address that brings a friend to a table. Null for a launched player whose casino gave none.
 * @param {Session} session
 * @param {string} table
 */
export function invitation(session, table) {
  if (!isLaunched()) return `${location.origin}${location.pathname}?${new URLSearchParams({ table })}`;
  // Our own address would make a new guest of the friend.
  const address = ifWebAddress(session.inviteUrl);
  if (!address) return null;
  const url = new URL(address);
  url.searchParams.set("table", table);
  url.searchParams.set("currency", session.user.currency);
  return url.href;
}
