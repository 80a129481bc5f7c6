import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { verifierAddress } from "../shared/verifier-address.js";

/**
 * A link to the verifier, filled in.
 * @param {string} game its id
 * @param {Record<string, string | number>} values by the names of its verifier's inputs, and `reported` for the result to compare with
 * @param {string} label
 * @param {string} [text] shown beside the icon
 */
export function verifyLink(game, values, label, text) {
  const attributes = {
    href: verifierAddress(game, values),
    target: "_blank",
    rel: "noopener",
    "aria-label": label,
    title: label,
  };
  return h("a", { ...attributes, class: text ? "button" : "button compact square" }, icon("shield"), text);
}
