// A square's name and picture on the page. The wire names it as the protocol does, which a casino may not want shown.

import { h } from "../../shared/dom.js";
import { t } from "../../shared/text.js";
import { DRAWINGS } from "./drawings.js";

/** @type {Record<string, keyof typeof DRAWINGS>} */
const IDS = {
  GO: "go",
  "Mediterranean Avenue": "mediterranean",
  "Baltic Avenue": "baltic",
  "Oriental Avenue": "oriental",
  Jail: "jail",
  "Vermont Avenue": "vermont",
  "Virginia Avenue": "virginia",
  "Free Parking": "freeparking",
  "St. James Place": "stjames",
  "Tennessee Avenue": "tennessee",
  "New York Avenue": "newyork",
  // eslint-disable-next-line no-restricted-syntax -- the wire's name, which is never shown
  "Go to Jail": "gotojail",
  "Kentucky Avenue": "kentucky",
  "Marvin Gardens": "marvin",
};

/** @param {string} wireName */
export const squareName = (wireName) => t(`monopoly.square.${IDS[wireName]}`);

/**
 * Drawn from the script itself, since the board's `imageURL`s would be 14 more requests.
 * @param {string} wireName
 */
export const squarePicture = (wireName) =>
  h("img", { src: `data:image/svg+xml,${encodeURIComponent(DRAWINGS[IDS[wireName]])}`, alt: "" });
