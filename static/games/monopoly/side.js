// The panels beside the board: the invitation, the players, and this player's properties.

import { copyField } from "../../shared/clipboard.js";
import { byId, fill, h, setAttributes } from "../../shared/dom.js";
import { formatMoney, toMinor } from "../../shared/money.js";
import { button } from "../../shared/widgets.js";
import { piece } from "./board.js";
import { cents, formatCash, saleProceeds } from "./table.js";

/** @import { Block, Table } from "./table.js" */

/** @param {Table} table */
export function renderInvitation(table) {
  const panel = byId("invitation");
  panel.hidden = table.started || table.ended;
  if (panel.dataset.gameId === table.gameId) return;
  panel.dataset.gameId = table.gameId;
  fill(byId("commitment"), table.hashedServerSeed);
  const link = h("input", {
    class: "input",
    readonly: true,
    value: `${location.origin}/monopoly?table=${table.gameId}`,
  });
  link.addEventListener("focus", () => link.select());
  fill(
    panel,
    h(
      "div",
      { class: "row spread" },
      h("h2", {}, table.isPublic ? "Listed publicly" : "Invite your friends"),
      h("p", { class: "label" }, "Code ", h("code", { class: "table-code" }, table.gameId)),
    ),
    copyField("Invite link", link, "Copy invite link").element,
  );
}

/**
 * @param {Table} table
 * @param {import("../../shared/money.js").Currency | null} currency
 */
export function renderPlayers(table, currency) {
  // Before the start the pot follows the seats; afterwards those who are out have paid too.
  const seats = BigInt(table.players.length + table.out.length);
  fill(
    byId("pot"),
    currency ? `Pot ${formatMoney(toMinor(table.stake, currency.decimals) * seats, currency)}` : "Free table",
  );
  byId("pot").classList.toggle("warn", currency !== null);
  setAttributes(byId("leave"), { "data-meaning": table.started ? "forfeit" : "refund" });

  /**
   * @param {{id: string, name: string, bot?: boolean}} player
   * @param {import("../../shared/dom.js").Child[]} rest
   */
  const row = (player, ...rest) =>
    h(
      "li",
      { "aria-current": player.id === table.currentId, "--player": table.colorOf(player.id) },
      piece(table, player),
      h("bdi", { class: "truncate" }, player.name),
      player.id === table.myId && h("span", { class: "badge" }, "You"),
      player.bot && h("span", { class: "badge" }, "Bot"),
      h("span", { class: "grow" }),
      rest,
    );
  fill(
    byId("players"),
    table.players.map((player) =>
      row(
        player,
        !player.connected && h("span", { class: "badge warn" }, "Away"),
        table.started
          ? h("strong", { class: cents(player.poolAmt) < 0n && "loss" }, formatCash(player.poolAmt))
          : player.id === table.creatorId && h("span", { class: "badge" }, "Host"),
      ),
    ),
    table.out.map((player) => row(player, h("span", { class: "badge bad" }, "Out"))),
  );
}

/**
 * @param {Block[]} blocks
 * @param {(block: Block) => void} onSell
 */
export function deedList(blocks, onSell) {
  const rows = blocks.map((block) => {
    const label = `Sell for ${formatCash(saleProceeds(block))}`;
    return h(
      "li",
      { class: "row" },
      h("img", { src: block.imageURL, alt: "", width: 42, height: 28 }),
      h("span", { class: "grow truncate" }, block.name),
      button(
        { class: "compact", "aria-label": `${label}: ${block.name}`, onclick: () => onSell(block) },
        label,
      ),
    );
  });
  return h("ul", { class: "deeds plain stack tight", "data-meaning": "sell" }, rows);
}

/**
 * @param {Table} table
 * @param {(block: Block) => void} onSell
 */
export function renderDeeds(table, onSell) {
  const panel = byId("deeds");
  const blocks = table.ended ? [] : table.myBlocks;
  const names = blocks.map((block) => block.name).join();
  panel.hidden = blocks.length === 0;
  if (panel.dataset.names === names) return;
  panel.dataset.names = names;
  fill(panel, h("h2", {}, "My properties"), deedList(blocks, onSell));
}
