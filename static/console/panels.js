// Every panel. The first is the home page, and those with an icon get a tab.

import { account } from "./panels/account.js";
import { actor } from "./panels/actor.js";
import { actors } from "./panels/actors.js";
import { controls } from "./panels/controls.js";
import { keys } from "./panels/keys.js";
import { log } from "./panels/log.js";
import { payments } from "./panels/payments.js";
import { player } from "./panels/player.js";
import { reports } from "./panels/reports.js";
import { search } from "./panels/search.js";
import { staff } from "./panels/staff.js";
import { timeline } from "./panels/timeline.js";

/**
 * @typedef {object} Visit what `#/route/part/part?query` asks for
 * @property {string[]} parts
 * @property {URLSearchParams} query
 * @property {import("./place.js").Place} place
 * @property {AbortSignal} signal aborted when the panel is left
 * @property {() => void} reload
 */

/**
 * @typedef {object} Panel
 * @property {string} route
 * @property {string} title
 * @property {import("./session.js").Permission} permission
 * @property {import("../shared/icons.js").IconName} [icon]
 * @property {string} [tab] for a panel without a tab, the route of the tab that it belongs to
 * @property {(visit: Visit) => Promise<import("../shared/dom.js").Child[]>} render
 */

/** @type {Panel[]} */
export const PANELS = [actors, actor, search, player, timeline, payments, reports, controls, staff, keys, log, account];
