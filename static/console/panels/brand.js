// The casino's name, pictures, colours and texts, as its players see them.

import { look } from "../brand/look.js";
import { texts } from "../brand/texts.js";
import { admin } from "../kit/session.js";

/** @type {import("../kit/types.js").Panel} */
export const brand = {
  route: "brand",
  title: "Brand",
  icon: "pencil",
  group: "Setup",
  permission: "configure",
  async render() {
    const [{ texts: overrides, ...saved }, site] = await Promise.all([admin("brand"), admin("/api/site")]);
    return [look(saved), await texts(overrides, site.languages)];
  },
};
