import { openDialog } from "../../shared/dialog.js";
import { h, svg } from "../../shared/dom.js";
import { t } from "../../shared/text.js";
import { button } from "../../shared/widgets.js";

/** Colour and emblem by id. */
const AVATARS = new Map([
  ["spade", ["#8fb0ff", "M12 3c3 4 8 6 8 10a4 4 0 0 1-7 2.5l1.5 5h-5l1.5-5A4 4 0 0 1 4 13c0-4 5-6 8-10Z"]],
  ["heart", ["#ff7d8a", "M12 20.5C8 17 3.5 14 3.5 9.5A4.5 4.5 0 0 1 12 7.5a4.5 4.5 0 0 1 8.5 2c0 4.5-4.5 7.5-8.5 11Z"]],
  ["club", ["#3fdc94", "M8.5 9.5a4 4 0 1 1 7 0 4 4 0 1 1-2.5 6l1.5 5h-5l1.5-5a4 4 0 1 1-2.5-6Z"]],
  ["diamond", ["#ffa66b", "m12 2.5 7.5 9.5-7.5 9.5L4.5 12Z"]],
  ["crown", ["#ffcb5c", "m3 7 5 4 4-7 4 7 5-4-2 12H5Z"]],
  ["moon", ["#c09bff", "M11 3.5A8.5 8.5 0 1 0 20.5 14 7.5 7.5 0 0 1 11 3.5Z"]],
  ["bolt", ["#6fe3f0", "M13.5 2 5 14h6l-1 8 9-12h-6Z"]],
  ["star", ["#ff9fd6", "m12 2.5 2.9 6.2 6.6.8-4.9 4.6 1.3 6.7-5.9-3.3-5.9 3.3 1.3-6.7L2.5 9.5l6.6-.8Z"]],
]);

/** @param {string | null} id */
export function avatar(id) {
  const [color, path] = AVATARS.get(id ?? "") ?? [];
  if (!path) return undefined;
  const emblem = svg("path", { d: path, fill: "#0b1020", transform: "translate(8 8)" });
  return svg(
    "svg",
    { class: "disc avatar", viewBox: "0 0 40 40", "aria-hidden": true, "data-avatar": id },
    svg("circle", { cx: 20, cy: 20, r: 20, fill: color }),
    emblem,
  );
}

/**
 * @param {string | null} current
 * @param {(id: string) => void} onChoose
 */
export function chooseAvatar(current, onChoose) {
  const options = [...AVATARS.keys()].map((id) => {
    const onclick = () => {
      onChoose(id);
      dialog.close();
    };
    const label = t(`mines.avatar.${id}`);
    return button({ class: "avatar-option", "aria-label": label, "aria-pressed": id === current, onclick }, avatar(id));
  });
  const dialog = openDialog({ title: t("mines.changeAvatar"), content: h("div", { class: "avatars" }, options) });
}
