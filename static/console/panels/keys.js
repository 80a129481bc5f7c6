// The keys with which the operator's programs call the API.

import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { toast } from "../../shared/toast.js";
import { button, dataTable, notice } from "../../shared/widgets.js";
import { moment } from "../kit/format.js";
import { formDialog, OPTIONAL_REASON } from "../kit/forms.js";
import { badge, card, hint } from "../kit/parts.js";
import { showSecret } from "../kit/secret.js";
import { admin } from "../kit/session.js";

/** @typedef {{id: number, name: string, scopes: string[], suspended: boolean, createdAt: string, lastUsedAt: string | null}} Key */

const SCOPES = {
  launch: "Open games for players, and end their sessions",
  cashier: "Deposit, withdraw and read balances",
  bonuses: "Grant and cancel free bets",
  protection: "Read and set limits and breaks, and end sessions",
  reports: "Read the revenue and balance reports",
  metrics: "Read /metrics",
};

/** @param {() => void} reload */
function addKey(reload) {
  const boxes = Object.keys(SCOPES).map((value) => h("input", { type: "checkbox", class: "switch", value }));
  const choices = Object.entries(SCOPES).map(([scope, text], index) =>
    h("label", { class: "row" }, h("div", { class: "grow" }, h("strong", {}, scope), hint(text)), boxes[index]),
  );
  formDialog({
    title: "Add a key",
    text: h("fieldset", { class: "stack tight", "aria-label": "What it may do" }, choices),
    fields: [{ name: "name", label: "Name", hint: "The program that will use it." }, OPTIONAL_REASON],
    action: "Add",
    submit: async ({ name, reason }) => {
      const scopes = boxes.filter((box) => box.checked).map((box) => box.value);
      const { key } = await admin("keys", { body: { name, scopes, reason } });
      reload();
      showSecret({ title: `The key for ${name}`, label: "Key", kind: "key", value: key });
    },
  });
}

/**
 * @param {Key} key
 * @param {() => void} reload
 */
function actions({ id, name, suspended }, reload) {
  /**
   * @param {string} action
   * @param {string} text
   * @param {string} path
   * @param {string} method
   * @param {string} done
   */
  const offer = (action, text, path, method, done) => {
    /** @param {object} body */
    const submit = async (body) => {
      await admin(path, { method, body });
      toast(`${done} ${name}`, "good");
      reload();
    };
    const danger = method === "DELETE";
    const onclick = () => formDialog({ title: `${action} ${name}`, text, fields: [OPTIONAL_REASON], action, danger, submit });
    return button({ class: "compact", "aria-label": `${action} ${name}`, onclick }, action);
  };
  const warning = "It works again at once. Delete it instead if it was deleted, or has leaked, since the backup.";
  return h(
    "div",
    { class: "row wrap end" },
    suspended && offer("Confirm", warning, `keys/${id}/confirm`, "POST", "Confirmed"),
    offer("Delete", "Whatever uses it is refused at once.", `keys/${id}`, "DELETE", "Deleted"),
  );
}

/** @type {import("../kit/types.js").Panel} */
export const keys = {
  route: "keys",
  title: "Keys",
  icon: "lock",
  permission: "manageStaff",
  async render({ reload }) {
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
        { title: "Actions", class: "number", cell: (row) => actions(row, reload) },
      ],
    });
    return [
      card(
        "Keys",
        button({ class: "compact", onclick: () => addKey(reload) }, icon("plus"), "Add key"),
        rows.some((row) => row.suspended) && notice("warn", "A restore has suspended keys. Confirm or delete each one."),
        table,
        hint("Give each program a key of its own. The operator key, which opens everything, is not listed here."),
      ),
    ];
  },
};
