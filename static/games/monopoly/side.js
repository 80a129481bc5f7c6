// The panels beside the board: the invitation, the players, and this player's properties.

import { copyField } from "../../shared/clipboard.js";
import { byId, fill, h, needsDrawing, setAttributes } from "../../shared/dom.js";
import { formatMoney, toMinor } from "../../shared/money.js";
import { t, tNodes } from "../../shared/text.js";
import { badge, button } from "../../shared/widgets.js";
import { piece } from "./board.js";
import { shownName } from "./names.js";
import { squareName, squarePicture } from "./squares.js";
import { cents, formatCash, saleProceeds } from "./table.js";

/** @import { Block, Table } from "./table.js" */

/**
 * @param {Table} table
 * @param {string | null} address null where the casino has none to give, which leaves the code
 */
export function renderInvitation(table, address) {
  const panel = byId("invitation");
  panel.hidden = table.started || table.ended;
  if (!needsDrawing(panel, table.gameId)) return;
  const hash = h("code", { id: "commitment", dir: "ltr" }, table.hashedServerSeed);
  fill(byId("seal"), tNodes("monopoly.sealedSeed", { hash }));
  const shared = h("input", { class: "input", dir: "ltr", readonly: true, value: address ?? table.gameId });
  shared.addEventListener("focus", () => shared.select());
  const code = h("code", { class: "table-code", dir: "ltr" }, table.gameId);
  fill(
    panel,
    h(
      "div",
      { class: "row spread panel-head" },
      h("h2", {}, table.isPublic ? t("monopoly.invitation.public") : t("monopoly.invitation.title")),
      address && h("p", { class: "label" }, tNodes("monopoly.invitation.code", { code })),
    ),
    address
      ? copyField(t("monopoly.invitation.link"), shared, t("monopoly.invitation.copyLink")).element
      : copyField(t("monopoly.invitation.tableCode"), shared, t("monopoly.invitation.copyCode")).element,
  );
}

/** @param {Table} table */
export function renderPlayers(table) {
  const { currency } = table;
  // Before the start the pot follows the seats; afterwards those who are out have paid too.
  const seats = BigInt(table.players.length + table.out.length);
  const pot = currency && formatMoney(toMinor(table.stake, currency.decimals) * seats, currency);
  fill(byId("pot"), pot ? t("monopoly.players.pot", { amount: pot }) : t("monopoly.players.freeTable"));
  byId("pot").classList.toggle("warn", currency !== null);
  setAttributes(byId("leave"), { "data-meaning": table.started ? "forfeit" : "refund" });

  /**
   * @param {{id: string, name: string, bot?: boolean}} player
   * @param {import("../../shared/dom.js").Child[]} rest
   */
  const row = (player, ...rest) =>
    h(
      "li",
      { class: "row", "aria-current": player.id === table.currentId, "--player": table.colorOf(player.id) },
      piece(table, player),
      h("bdi", { class: "truncate" }, shownName(player)),
      player.id === table.myId && badge(t("monopoly.player.you")),
      player.bot && badge(t("monopoly.player.bot")),
      h("span", { class: "grow" }),
      rest,
    );
  fill(
    byId("players"),
    table.players.map((player) =>
      row(
        player,
        !player.connected && badge(t("monopoly.player.away"), "warn"),
        table.started
          ? h("strong", { class: cents(player.poolAmt) < 0n && "loss" }, formatCash(player.poolAmt))
          : player.id === table.creatorId && badge(t("monopoly.player.host")),
      ),
    ),
    table.out.map((player) => row(player, badge(t("monopoly.player.out"), "bad"))),
  );
}

/**
 * @param {Block[]} blocks
 * @param {(block: Block) => void} onSell
 */
export function deedList(blocks, onSell) {
  const rows = blocks.map((block) => {
    const [square, amount] = [squareName(block.name), formatCash(saleProceeds(block))];
    return h(
      "li",
      { class: "row" },
      squarePicture(block.name),
      h("span", { class: "grow" }, square),
      button(
        { class: "compact", "aria-label": t("monopoly.deeds.sellSquare", { square, amount }), onclick: () => onSell(block) },
        t("monopoly.deeds.sellFor", { amount }),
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
  panel.hidden = blocks.length === 0;
  if (!needsDrawing(panel, blocks.map((block) => block.name).join())) return;
  fill(panel, h("h2", {}, t("monopoly.deeds.title")), deedList(blocks, onSell));
}
