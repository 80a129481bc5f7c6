// Your own password and authenticator.

import { h, svg } from "../../shared/dom.js";
import { toast, toastError } from "../../shared/toast.js";
import { badge, button, hint } from "../../shared/widgets.js";
import { changeButton, changeDialog, form } from "../kit/forms.js";
import { checkRepeat, CODE, NEW_PASSWORD } from "../kit/login.js";
import { card, facts } from "../kit/parts.js";
import { admin } from "../kit/session.js";
import { reloadPanel } from "../kit/view-state.js";

const QUIET_ZONE = 4;

/** @type {import("../kit/forms.js").Field} */
const CURRENT = {
  name: "currentPassword",
  label: "Current password",
  attributes: { type: "password", autocomplete: "current-password" },
};

/** @param {string[]} rows */
function qrCode(rows) {
  const squares = rows.flatMap((row, y) => [...row].map((square, x) => (square === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const side = rows.length + 2 * QUIET_ZONE;
  return svg(
    "svg",
    {
      class: "qr",
      viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`,
      role: "img",
      "aria-label": "QR code of the key",
    },
    svg("path", { d: squares.join("") }),
  );
}

async function enrol() {
  const { secret, qr } = await admin("me/totp", { method: "POST" });
  changeDialog({
    title: "Add an authenticator",
    text: h(
      "div",
      { class: "stack tight" },
      qrCode(qr),
      h("p", {}, "Scan this with your authenticator app, or type in the key: ", h("code", {}, secret)),
    ),
    fields: [CODE, CURRENT],
    action: "Add",
    submit: (values) => admin("me/totp", { method: "PUT", body: { ...values, secret } }),
  });
}

const removeButton = () =>
  changeButton("Remove authenticator", {
    title: "Remove your authenticator",
    fields: [CURRENT],
    action: "Remove",
    danger: true,
    submit: (values) => admin("me/totp", { method: "PUT", body: { ...values, secret: null } }),
  });

/** @type {import("../kit/types.js").Panel} */
export const account = {
  route: "account",
  title: "Your account",
  permission: "view",
  async render() {
    /** @type {import("../kit/session.js").Me} */
    const me = await admin("me");
    const about = facts([
      ["Role", me.role],
      ["Authenticator", me.hasTotp ? badge("on", "good") : badge("off", "warn")],
      ["Session", `Ends after ${me.idleMinutes} idle minutes`],
    ]);
    const toggle = me.hasTotp
      ? removeButton()
      : button({ class: "compact", onclick: () => enrol().catch(toastError) }, "Add authenticator");
    const password = form({
      fields: [CURRENT, ...NEW_PASSWORD],
      action: "Change password",
      submit: async (values) => {
        checkRepeat(values);
        await admin("me/password", { method: "PUT", body: values });
        toast("Password changed", "good");
        reloadPanel();
      },
    });
    return [
      h(
        "div",
        { class: "columns" },
        card(me.name, toggle, about),
        card("Password", null, password, hint("Changing it ends your other sessions.")),
      ),
    ];
  },
};
