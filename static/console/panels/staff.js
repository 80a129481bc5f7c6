// Staff accounts.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { badge, button, dataTable } from "../../shared/widgets.js";
import { editing } from "../kit/edits.js";
import { moment } from "../kit/format.js";
import { changeButton, changeDialog, OPTIONAL_REASON, optionsOf } from "../kit/forms.js";
import { card, facts } from "../kit/parts.js";
import { showSecret } from "../kit/secret.js";
import { admin, session } from "../kit/session.js";

/** @typedef {{name: string, role: string, disabled: boolean, hasPassword: boolean, hasTotp: boolean, createdAt: string}} Member */

/** @type {[string, string][]} */
const ROLES = [
  ["read-only", "Sees actors, players, timelines, reports and the change log. Changes nothing."],
  ["support", "Sees actors, players and timelines. Blocks players and voids open rounds."],
  ["finance", "Sees what read-only does. Runs the cashier and grants free bets."],
  ["admin", "Everything, including controls and staff."],
];

/** @type {import("../kit/forms.js").Field} */
const ROLE = { name: "role", label: "Role", options: optionsOf(ROLES.map(([role]) => role)) };

/** @param {{member: Member, setupUrl: string}} invitation */
function showLink({ member, setupUrl }) {
  // The address in this browser is right even behind a proxy that the server was not told of.
  const link = `${location.origin}/console${new URL(setupUrl).hash}`;
  showSecret({ title: `${member.name} chooses a password`, label: "Set-up link", kind: "link", value: link });
}

/** @param {Member} member */
function actions({ name, role, disabled }) {
  const path = `staff/${encodeURIComponent(name)}`;
  const edit = () =>
    changeDialog({
      title: `Edit ${name}`,
      action: "Save",
      ...editing({
        fields: [ROLE, { name: "disabled", label: "State", options: { false: "Enabled", true: "Disabled" } }],
        shown: { role, disabled },
        read: async () => (await admin("staff")).find((/** @type {Member} */ member) => member.name === name),
        save: ({ role, disabled }, rest) =>
          admin(path, { method: "PUT", body: { role, disabled: disabled && disabled === "true", ...rest } }),
      }),
    });
  const reset = {
    title: `Reset ${name}`,
    text: "Their password and authenticator are forgotten and their sessions end. You get a new link to send them.",
    fields: [OPTIONAL_REASON],
    action: "Reset",
    danger: true,
    submit: (/** @type {object} */ body) => admin(`${path}/reset`, { body }).then(showLink),
  };
  return h(
    "div",
    { class: "row wrap end" },
    name !== session.me?.name && !disabled && changeButton("Reset", reset, { "aria-label": reset.title }),
    button({ class: "compact", "aria-label": `Edit ${name}`, onclick: edit }, "Edit"),
  );
}

/** @param {Member} member */
function standing({ disabled, hasPassword, hasTotp }) {
  if (disabled) return badge("disabled", "bad");
  if (!hasPassword) return badge("invited", "warn");
  return hasTotp ? badge("two factors", "good") : badge("password");
}

/** @type {import("../kit/types.js").Panel} */
export const staff = {
  route: "staff",
  title: "Staff",
  icon: "users",
  group: "Setup",
  permission: "manageStaff",
  async render() {
    /** @type {Member[]} */
    const members = await admin("staff");
    const add = changeButton([icon("plus"), "Add member"], {
      title: "Add a member",
      fields: [{ name: "name", label: "Name" }, ROLE, OPTIONAL_REASON],
      action: "Add",
      submit: (body) => admin("staff", { body }).then(showLink),
    });
    const table = dataTable({
      label: "Staff",
      rows: members,
      columns: [
        { title: "Name", class: "text", cell: (row) => h("strong", {}, row.name) },
        { title: "Role", class: "nowrap", cell: (row) => row.role },
        { title: "Login", cell: standing },
        { title: "Added", class: "optional", cell: (row) => moment(row.createdAt) },
        { title: "Actions", class: "number", cell: actions },
      ],
    });
    return [
      card("Staff", add, table),
      card("Roles", null, facts(ROLES)),
    ];
  },
};
