// The dialog in which players set their own limits and take a break.

import { openDialog } from "../shared/dialog.js";
import { fill } from "../shared/dom.js";
import { t } from "../shared/text.js";
import { toastError } from "../shared/toast.js";
import { breakForms, runningBreak } from "./breaks.js";
import { lossLimitsForm } from "./loss-limits.js";

/**
 * @typedef {object} Shell as much of it as this folder uses
 * @property {typeof import("../shared/api.js").api} api
 * @property {import("../shared/money.js").Currency} currency
 * @property {{token: string} | null} session
 * @property {{adopt: (limits: Limits) => void}} restrictions
 * @property {boolean} isLaunched
 * @property {() => void} stopPlaying
 * @property {(label: string) => HTMLElement | null} exitButton
 * @property {boolean} hasEnded
 * @property {() => void} sessionEnded
 * @property {() => import("./reality-check.js").Turn | null} runningTurn
 *
 * @typedef {{currency: string, limit: string, setBy: string, amount: string}} Limit
 *
 * @typedef {object} Limits
 * @property {(Limit & {lost: string, remaining: string})[]} inForce
 * @property {(Omit<Limit, "amount"> & {amount: string | null, effectiveAt: string})[]} pending
 * @property {Limit[]} byParty
 * @property {string | null} timeoutUntil
 * @property {string | null} excludedUntil
 * @property {string} serverTime
 *
 * @typedef {(change: Record<string, string | null>) => Promise<void>} Save
 */

const PATH = "/api/user/limits";

let isOpen = false;

/** @param {Shell} shell */
export async function showLimits(shell) {
  if (isOpen) return;
  isOpen = true;
  /** @type {Limits | void} */
  const opening = await shell.api(PATH).catch(toastError);
  if (opening) {
    const dialog = openDialog({ title: t("limits.title") });
    /** @type {Save} */
    const save = async (body) => {
      draw(await shell.api(PATH, { method: "PUT", body }));
      dialog.body.focus();
      dialog.body.scrollTo(0, 0);
    };
    /** @param {Limits} limits */
    const draw = (limits) => {
      shell.restrictions.adopt(limits);
      fill(dialog.body, runningBreak(limits), lossLimitsForm(limits, shell.currency, save), breakForms(limits, save));
    };
    dialog.body.classList.add("limits");
    dialog.body.tabIndex = -1;
    draw(opening);
    await dialog.closed;
  }
  isOpen = false;
}
