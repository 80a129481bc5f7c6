// Answering a player's request for their data, or for its erasure.

import { h } from "../../shared/dom.js";
import { hint } from "../../shared/widgets.js";
import { changeButton, REASON, refusal } from "../kit/forms.js";
import { card, downloadButton, playerPath } from "../kit/parts.js";
import { admin, may } from "../kit/session.js";

const CONFIRMATION = "erase";

/** @type {import("../kit/types.js").PlayerSection} */
export function personalData({ player: { playerId, nickname } }) {
  if (!may("configure")) return null;
  /** @type {(lead: string, text: string) => HTMLElement} */
  const line = (lead, text) => h("p", {}, h("strong", {}, lead), " ", text);
  const erase = changeButton("Erase", {
    title: `Erase ${nickname}`,
    text: h(
      "div",
      { class: "stack tight" },
      line("This cannot be undone.", "Their sessions end, and their free bets are taken back."),
      line("Removed:", "their name, login, avatar, countries, links, names at tables, chat, and the seeds that the audit does not need."),
      line("Kept:", `the id ${playerId}, the ledger, limits and exclusions.`),
    ),
    fields: [
      { ...REASON, hint: "Kept in the change log for good, so leave the player's name out." },
      { name: "confirmation", label: `Type “${CONFIRMATION}” to confirm`, optional: true, attributes: { autocapitalize: "none" } },
    ],
    action: "Erase for good",
    danger: true,
    done: "Personal data erased",
    submit: async ({ reason, confirmation }) => {
      if (confirmation.trim().toLowerCase() !== CONFIRMATION) throw refusal("confirmation", `Type “${CONFIRMATION}” first.`);
      await admin(`${playerPath(playerId)}/erase`, { body: { reason } });
    },
  });
  return card(
    "Personal data",
    [downloadButton("Export", `${playerPath(playerId)}/export`), erase],
    hint("The export is all that is held on this player. Erasing is refused while they have real money, an open round or a payment on its way."),
  );
}
