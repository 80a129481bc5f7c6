// Every panel. The first is the home page, and those with an icon get a tab.

import { account } from "./panels/account.js";
import { actor } from "./panels/actor.js";
import { actors } from "./panels/actors.js";
import { brand } from "./panels/brand.js";
import { controls } from "./panels/controls.js";
import { keys } from "./panels/keys.js";
import { log } from "./panels/log.js";
import { payments } from "./panels/payments.js";
import { player } from "./panels/player.js";
import { reports } from "./panels/reports.js";
import { search } from "./panels/search.js";
import { staff } from "./panels/staff.js";
import { timeline } from "./panels/timeline.js";

/** @type {import("./kit/types.js").Panel[]} */
export const PANELS = [actors, actor, search, player, timeline, payments, reports, controls, brand, staff, keys, log, account];
