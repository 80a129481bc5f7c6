// Gives a page its words, the casino's colours and title, and the link behind its logo.

import { byId, setAttributes } from "../shared/dom.js";
import { drawIcons } from "../shared/icons.js";
import { pageAddress } from "../shared/language.js";
import { applyPalette } from "../shared/palette.js";
import { servedSite } from "../shared/site.js";
import { applyTexts, t } from "../shared/text.js";
import { isLaunched, returnUrl } from "./casino-links.js";
import { tellParent } from "./parent-frame.js";

const { brand } = servedSite;
const logo = () => byId("topbar").querySelector("a") ?? byId("brand");

export function dressPage() {
  applyTexts();
  drawIcons();
  applyPalette(document.documentElement, brand);
  document.documentElement.classList.toggle("accented", Boolean(brand.accentColor));
  const pageColor = getComputedStyle(document.documentElement).getPropertyValue("--page").trim();
  document.querySelector('meta[name="theme-color"]')?.setAttribute("content", pageColor);
  // The server's title is in its own guess of the language.
  document.title = [byId("topbar").querySelector("h1")?.textContent, brand.name].filter(Boolean).join(" · ");
  logo().addEventListener("click", () => returnUrl() && tellParent("exit"));
  linkLogo();
}

/** A launched player's logo leads to their casino or nowhere, and never to our lobby. */
export function linkLogo() {
  const { name } = brand;
  const href = isLaunched() ? returnUrl() : pageAddress("/");
  const label = isLaunched() ? name : t("header.toLobby", { name });
  setAttributes(logo(), { href, target: isLaunched() && "_top", role: !href && "img", "aria-label": label });
}
