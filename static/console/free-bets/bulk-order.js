// A grant to many players. It is written to the browser's storage before it is sent, and stays there until every part
// has an answer and that has been seen. Until then no other can begin, and sending it again uses the same id.

import { randomHex } from "../../shared/random.js";
import { browserStore } from "../../shared/storage.js";
import { admin, isRefusal } from "../kit/session.js";

/**
 * @typedef {object} BulkOrder
 * @property {string} bonusId
 * @property {string} words as on its button
 * @property {string} sentAt
 * @property {{campaign?: string}} terms
 * @property {string[]} playerIds
 * @property {number} answered how many of them, from the first
 * @property {{playerId: string, message: string}[]} refused
 * @property {string | null} stopped why the server takes no more of it
 */

const KEY = "staffBulkGrant";
/** Few enough to be answered well before the page stops waiting. */
const PLAYERS_A_REQUEST = 500;

let isSending = false;

/** @returns {BulkOrder | null} */
export const storedOrder = () => browserStore.get(KEY);

/** @param {BulkOrder} order */
export const isOver = (order) => order.stopped !== null || order.answered === order.playerIds.length;

export function isUnfinished() {
  const order = storedOrder();
  return order !== null && !isOver(order) && !isSending;
}

/**
 * Another tab may have finished this order, and begun the next.
 * @param {BulkOrder} order
 * @param {BulkOrder | null} replacement
 */
function replace(order, replacement) {
  if (storedOrder()?.bonusId === order.bonusId) browserStore.set(KEY, replacement);
}

/** @param {BulkOrder} order */
export const forget = (order) => replace(order, null);

/**
 * Sends what has no answer yet. Throws where it breaks off.
 * @param {BulkOrder} order
 * @param {(order: BulkOrder) => void} onProgress
 */
export async function send(order, onProgress) {
  isSending = true;
  try {
    while (!isOver(order)) {
      onProgress(order);
      const playerIds = order.playerIds.slice(order.answered, order.answered + PLAYERS_A_REQUEST);
      const { refused } = await admin("bonuses/bulk", { body: { ...order.terms, bonusId: order.bonusId, playerIds } });
      order.answered += playerIds.length;
      order.refused.push(...refused);
      replace(order, order);
    }
  } catch (error) {
    // A new login, a role or a wait may mend the other refusals.
    if (isRefusal(error) && ![401, 403, 408, 429].includes(error.status)) replace(order, { ...order, stopped: error.message });
    throw error;
  } finally {
    isSending = false;
  }
}

/**
 * Throws only if nothing was granted. However else it goes, `storedOrder` tells.
 * @param {Pick<BulkOrder, "words" | "terms" | "playerIds">} grant
 * @param {(order: BulkOrder) => void} onProgress
 */
export async function begin(grant, onProgress) {
  if (storedOrder()) throw new Error("Another tab has begun a grant to many players. Reload this page to see how it went.");
  /** @type {BulkOrder} */
  const order = { ...grant, bonusId: `console-${randomHex(12)}`, sentAt: new Date().toISOString(), answered: 0, refused: [], stopped: null };
  if (!browserStore.set(KEY, order)) {
    forget(order);
    throw new Error("Nothing was granted: this browser cannot store the grant, so a lost reply could not be made good.");
  }
  await send(order, onProgress).catch((error) => {
    if (order.answered > 0 || !isRefusal(error)) return;
    forget(order);
    throw error;
  });
}
