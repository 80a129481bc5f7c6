// Orders that move money: transfers and grants of free bets. Each is written to the browser's storage before it is
// sent, and stays there until its outcome is known and has been seen. Until then its player gets no other.

import { openDialog } from "../../shared/dialog.js";
import { h, singleClick } from "../../shared/dom.js";
import { randomHex } from "../../shared/random.js";
import { browserStore } from "../../shared/storage.js";
import { toastError } from "../../shared/toast.js";
import { button, notice } from "../../shared/widgets.js";
import { moment } from "./format.js";
import { formDialog } from "./forms.js";
import { patch, poll } from "./polling.js";
import { admin, isRefusal } from "./session.js";
import { reloadPanel } from "./view-state.js";

/**
 * @typedef {object} Order
 * @property {string} id
 * @property {string} playerId
 * @property {string} words as on its button
 * @property {string} sentAt
 * @property {string} path under /api/admin/
 * @property {object} body
 * @property {"unknown" | "booked" | "cancelled"} outcome
 */

const KEY = "staffOrders";
const LOOKUP_INTERVAL_MS = 2000;

const changes = new EventTarget();
/** The ids of those that this tab is still waiting for. */
const inFlight = new Set();

/** @returns {Order[]} */
const stored = () => browserStore.get(KEY) ?? [];
/** @param {string} playerId */
const ordersOf = (playerId) => stored().filter((order) => order.playerId === playerId);

/** @param {Order[]} orders */
function store(orders) {
  browserStore.set(KEY, orders.length > 0 ? orders : null);
  changes.dispatchEvent(new Event("change"));
}

/** @param {Order} order */
const forget = ({ id }) => store(stored().filter((order) => order.id !== id));

/**
 * @param {Order} order
 * @param {Order["outcome"]} outcome
 */
function learn({ id }, outcome) {
  if (outcome === "unknown") return;
  store(stored().map((order) => (order.id === id ? { ...order, outcome } : order)));
  reloadPanel();
}

/** @param {Order} order */
async function lookUp(order) {
  learn(order, (await admin(`orders/${order.id}`, { background: true })).outcome);
}

/** @param {Order} order */
function orderNotice(order) {
  const { id, words, sentAt, path, body, outcome } = order;
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const choice = (label, action) =>
    button(
      {
        class: "compact",
        "data-key": label + id,
        onclick: singleClick(() => Promise.resolve(action()).catch(toastError)),
      },
      label,
    );
  const resend = () => admin(path, { body }).then(() => learn(order, "booked"));
  const cancel = async () =>
    learn(order, (await admin(`orders/${id}/cancel`, { body: { reason: words } })).outcome);
  const [tone, text] = /** @type {const} */ ({
    unknown: [
      "warn",
      "No answer came, so it may yet be booked. It is being looked up. Sending it again cannot book it twice.",
    ],
    booked: ["good", "It was booked, once."],
    cancelled: ["info", "It was called off. Nothing was booked."],
  })[outcome];
  const choices =
    outcome === "unknown"
      ? [choice("Send again", resend), choice("Call it off", cancel)]
      : [choice("OK", () => forget(order))];
  return notice(
    tone,
    h(
      "div",
      { class: "stack tight" },
      h("p", {}, h("strong", {}, words), `, sent ${moment(sentAt)}. ${text}`),
      h("div", { class: "row wrap" }, choices),
    ),
  );
}

/**
 * @param {() => void} draw
 * @param {AbortSignal} signal
 */
function drawOnChange(draw, signal) {
  changes.addEventListener("change", draw, { signal });
  addEventListener("storage", draw, { signal });
  draw();
}

/**
 * Shows every unresolved order in `container`, and looks them up, until `signal` aborts.
 * @param {Element} container
 * @param {AbortSignal} signal
 */
export function watchOrders(container, signal) {
  const unanswered = () => stored().filter(({ id }) => !inFlight.has(id));
  drawOnChange(() => patch(container, unanswered().map(orderNotice)), signal);
  poll(signal, LOOKUP_INTERVAL_MS, async () => {
    for (const order of unanswered()) if (order.outcome === "unknown") await lookUp(order);
  });
}

/** @param {string} playerId */
function showUnresolved(playerId) {
  const [dialog, open] = [openDialog({ title: "An order without an answer" }), new AbortController()];
  dialog.closed.then(() => open.abort());
  drawOnChange(() => {
    const orders = ordersOf(playerId);
    if (orders.length === 0) dialog.close();
    else patch(dialog.body, orders.map(orderNotice));
  }, open.signal);
}

/**
 * The dialog for a new order, or the player's unresolved one if there is one.
 * @param {object} spec
 * @param {string} spec.playerId
 * @param {string} spec.title
 * @param {string} [spec.class]
 * @param {import("./forms.js").Field[]} spec.fields
 * @param {(values: Record<string, string>) => string} spec.action
 * @param {string} spec.path
 * @param {(values: Record<string, string>, id: string) => object} spec.body
 * @param {(reply: any) => void} spec.done
 */
export function orderDialog({ playerId, path, body, done, ...spec }) {
  if (ordersOf(playerId).length > 0) return showUnresolved(playerId);

  /** @param {Record<string, string>} values */
  async function submit(values) {
    if (ordersOf(playerId).length > 0) return showUnresolved(playerId);
    const [id, words, sentAt] = [`console-${randomHex(12)}`, spec.action(values), new Date().toISOString()];
    /** @type {Order} */
    const order = { id, playerId, words, sentAt, path, body: body(values, id), outcome: "unknown" };
    inFlight.add(id);
    store([...stored(), order]);
    try {
      const reply = await admin(path, { body: order.body });
      forget(order);
      done(reply);
      reloadPanel();
    } catch (error) {
      if (isRefusal(error)) {
        forget(order);
        throw error;
      }
      showUnresolved(playerId);
      lookUp(order).catch(() => {});
    } finally {
      inFlight.delete(id);
      changes.dispatchEvent(new Event("change"));
    }
  }

  formDialog({ ...spec, submit });
}
