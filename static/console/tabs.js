// The tabs, and below them the choice among the panels that share one.

import { fill, h, setAttributes } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { may } from "./kit/session.js";
import { PANELS } from "./panels.js";

/** @import { Panel } from "./kit/types.js" */

const offered = () => PANELS.filter((panel) => panel.icon && may(panel.permission));
/** @param {Panel} panel */
const groupOf = ({ group }) => offered().filter((other) => group && other.group === group);
/** @param {Panel} panel */
const tabOf = (panel) => panel.tab ?? (groupOf(panel)[0] ?? panel).route;

/** @param {HTMLElement} tabs */
export function drawTabs(tabs) {
  const links = offered()
    .filter((panel) => tabOf(panel) === panel.route)
    .map((panel) => h("a", { href: `#/${panel.route}` }, panel.icon && icon(panel.icon), panel.group ?? panel.title));
  fill(tabs, links);
  // A phone has two rows of them.
  setAttributes(tabs, { "--in-a-row": Math.ceil(links.length / 2), hidden: false });
}

/**
 * @param {HTMLElement} tabs
 * @param {HTMLElement} siblings gets the panels of its group
 * @param {Panel} panel
 */
export function markTab(tabs, siblings, panel) {
  for (const tab of tabs.querySelectorAll("a"))
    setAttributes(tab, { "aria-current": tab.hash === `#/${tabOf(panel)}` ? "page" : null });
  const links = groupOf(panel).map((other) =>
    h(
      "a",
      { class: "button compact", href: `#/${other.route}`, "aria-current": other === panel ? "page" : null },
      other.icon && icon(other.icon),
      other.title,
    ),
  );
  setAttributes(siblings, { "aria-label": panel.group });
  fill(siblings, links);
}
