// The dialog in which a player chooses the language.

import { openDialog } from "../shared/dialog.js";
import { h } from "../shared/dom.js";
import { switchLanguage } from "../shared/language.js";
import { servedSite } from "../shared/site.js";
import { language, t } from "../shared/text.js";
import { button, iconButton } from "../shared/widgets.js";

export function chooseLanguage() {
  const options = servedSite.languages.map(({ code, name }) =>
    button({ lang: code, "aria-pressed": code === language, onclick: () => switchLanguage(code) }, name),
  );
  openDialog({ title: t("menu.language"), content: h("div", { class: "languages" }, options) });
}

/** For a header that has no menu. */
export const languageButton = () => iconButton("globe", t("menu.language"), { onclick: chooseLanguage });
