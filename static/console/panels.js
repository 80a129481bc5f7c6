// Every panel. The first is the home page, and those with an icon get a tab.

import { account } from "./panels/account.js";
import { actor } from "./panels/actor.js";
import { actors } from "./panels/actors.js";
import { brand } from "./panels/brand.js";
import { controls } from "./panels/controls.js";
import { freeBets } from "./panels/free-bets.js";
import { grant } from "./panels/grant.js";
import { keys } from "./panels/keys.js";
import { log } from "./panels/log.js";
import { overview } from "./panels/overview.js";
import { payments } from "./panels/payments.js";
import { player } from "./panels/player.js";
import { reports } from "./panels/reports.js";
import { search } from "./panels/search.js";
import { staff } from "./panels/staff.js";
import { timeline } from "./panels/timeline.js";

/** @type {import("./kit/types.js").Panel[]} */
export const PANELS = [
  overview,
  search,
  player,
  timeline,
  freeBets,
  grant,
  payments,
  reports,
  actors,
  actor,
  controls,
  log,
  staff,
  keys,
  brand,
  account,
];
