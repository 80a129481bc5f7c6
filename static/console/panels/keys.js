// The keys with which the operator's programs call the API.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { badge, button, dataTable, hint, notice } from "../../shared/widgets.js";
import { moment } from "../kit/format.js";
import { changeButton, changeDialog, OPTIONAL_REASON } from "../kit/forms.js";
import { card } from "../kit/parts.js";
import { showSecret } from "../kit/secret.js";
import { admin } from "../kit/session.js";

/** @typedef {{id: number, name: string, scopes: string[], suspended: boolean, createdAt: string, lastUsedAt: string | null}} Key */

const SCOPES = {
  launch: "Open games for players, and end their sessions",
  cashier: "Deposit, withdraw, and read balances and transfers",
  bonuses: "Grant, list and cancel free bets",
  protection: "Read and set limits and breaks, and end sessions",
  privacy: "Export and erase a player's personal data",
  reports: "Read the reports, and every stake and transfer",
  metrics: "Read /metrics",
};

function addKey() {
  const boxes = Object.keys(SCOPES).map((value) => h("input", { type: "checkbox", class: "switch", value }));
  const choices = Object.entries(SCOPES).map(([scope, text], index) =>
    h("label", { class: "row" }, h("div", { class: "grow" }, h("strong", {}, scope), hint(text)), boxes[index]),
  );
  changeDialog({
    title: "Add a key",
    text: h("fieldset", { class: "stack tight", "aria-label": "What it may do" }, choices),
    fields: [{ name: "name", label: "Name", hint: "The program that will use it." }, OPTIONAL_REASON],
    action: "Add",
    submit: async ({ name, reason }) => {
      const scopes = boxes.filter((box) => box.checked).map((box) => box.value);
      const { key } = await admin("keys", { body: { name, scopes, reason } });
      showSecret({ title: `The key for ${name}`, label: "Key", kind: "key", value: key });
    },
  });
}

/** @param {Key} key */
function actions({ id, name, suspended }) {
  const confirm = {
    title: `Confirm ${name}`,
    text: "It works again at once. Delete it instead if it was deleted, or has leaked, since the backup.",
    action: "Confirm",
    done: `Confirmed ${name}`,
    submit: (/** @type {object} */ body) => admin(`keys/${id}/confirm`, { body }),
  };
  const remove = {
    title: `Delete ${name}`,
    text: "Whatever uses it is refused at once.",
    action: "Delete",
    danger: true,
    done: `Deleted ${name}`,
    submit: (/** @type {object} */ body) => admin(`keys/${id}`, { method: "DELETE", body }),
  };
  const buttons = (suspended ? [confirm, remove] : [remove]).map((change) =>
    changeButton(change.action, { ...change, fields: [OPTIONAL_REASON] }, { "aria-label": change.title }),
  );
  return h("div", { class: "row wrap end" }, buttons);
}

/** @type {import("../kit/types.js").Panel} */
export const keys = {
  route: "keys",
  title: "Keys",
  icon: "lock",
  group: "Setup",
  permission: "manageStaff",
  async render() {
    /** @type {Key[]} */
    const rows = await admin("keys");
    const table = dataTable({
      label: "Keys",
      rows,
      empty: "No keys yet.",
      columns: [
        {
          title: "Name",
          class: "text",
          cell: (row) => [
            h("strong", {}, row.name, " "),
            row.suspended && badge("suspended", "warn"),
            hint(row.scopes.join(", ")),
          ],
        },
        { title: "Last used", cell: (row) => (row.lastUsedAt ? moment(row.lastUsedAt) : "Never") },
        { title: "Added", class: "optional", cell: (row) => moment(row.createdAt) },
        { title: "Actions", class: "number", cell: actions },
      ],
    });
    return [
      card(
        "Keys",
        button({ class: "compact", onclick: addKey }, icon("plus"), "Add key"),
        rows.some((row) => row.suspended) && notice("warn", "A restore has suspended keys. Confirm or delete each one."),
        table,
        hint("Give each program a key of its own. The operator key, which opens everything, is not listed here."),
      ),
    ];
  },
};
