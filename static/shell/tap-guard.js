// A control that commits the player to something takes no tap just after it has appeared, moved, changed its meaning
// or come out from under a dialog: that tap was meant for what was there before.
//
// A page marks such a control, or a group of them, with `data-meaning`, and keeps the value true.

const GUARDED = "[data-meaning], .dialog-actions";
/** As long as a slow double click. */
const SETTLE_MS = 500;
/** A smaller move leaves a finger on the same control. */
const SLACK_PX = 8;

/** @type {WeakMap<HTMLElement, {meaning?: string, x: number, y: number, timer: number}>} */
const lastSeen = new WeakMap();
let lastKey = "";

export function guardTaps() {
  const changes = { subtree: true, childList: true, attributeFilter: ["data-meaning", "hidden", "open"] };
  new MutationObserver(review).observe(document.body, changes);
  addEventListener("resize", review);
  addEventListener("keydown", guardKey, { capture: true });
}

function review() {
  const dialog = [...document.querySelectorAll("dialog[open]")].pop();
  for (const control of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(GUARDED))) {
    const before = lastSeen.get(control);
    const now = { meaning: control.dataset.meaning, ...positionOf(control) };
    const isInReach = control.offsetParent !== null && (!dialog || dialog.contains(control));
    const hasMoved = !before || Math.hypot(now.x - before.x, now.y - before.y) > SLACK_PX;
    if (isInReach && !hasMoved && now.meaning === before.meaning) continue;
    clearTimeout(before?.timer);
    control.toggleAttribute("data-settling", true);
    const release = () => control.removeAttribute("data-settling");
    if (isInReach) lastSeen.set(control, { ...now, timer: setTimeout(release, SETTLE_MS) });
    else lastSeen.delete(control);
  }
}

/**
 * Its place in the layout, which neither the player's scrolling nor an animation changes.
 * @param {Element | null} element
 * @returns {{x: number, y: number}}
 */
function positionOf(element) {
  if (!(element instanceof HTMLElement)) return { x: 0, y: 0 };
  const { x, y } = positionOf(element.offsetParent);
  return { x: x + element.offsetLeft, y: y + element.offsetTop };
}

/**
 * A held key presses once, and the same key again is a double tap.
 * @param {KeyboardEvent} event
 */
function guardKey(event) {
  const isAgain = event.key === lastKey;
  lastKey = event.key;
  const target = /** @type {Element} */ (event.target);
  if (event.key !== "Enter" && !(event.key === " " && target.matches("button"))) return;
  if (event.repeat || (isAgain && target.closest("[data-settling]"))) event.preventDefault();
}
