//! Turns a page's HTML, as it is written, into what a browser gets.

use std::borrow::Cow;
use std::fmt::Write;

use anyhow::Context;
use serde::Serialize;

use super::{Asset, Catalogue, Edition, faulty, join};
use crate::transport::ApiError;

/// It loads each game's part by itself, and those share its modules, so it is not joined. It stays English.
pub const CONSOLE: &str = "console";

/// What every player's page stands in.
const LAYOUT: &str = "shell/layout.html";
const PICTURE_ENDINGS: [&str; 4] = [".svg", ".png", ".webp", ".jpg"];

fn stylesheet(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(r#"<link rel="stylesheet" href="/"#)?.split('"').next()
}

fn script(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(r#"<script type="module" src="/"#)?.split('"').next()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

impl Edition {
    /// `page` is a game's id, or the name of a file of ours without `.html`. `site` is what `/api/site` gives.
    pub fn document(
        &self,
        page: &str,
        texts: &Catalogue,
        site: &impl Serialize,
    ) -> Result<Option<Asset>, ApiError> {
        let Some(source) = self.source_of(page).map_err(faulty)? else { return Ok(None) };
        let site = serde_json::to_string(site).map_err(faulty)?.replace('<', "\\u003c");
        let mut head = format!("<script type=\"application/json\" id=\"site\">{site}</script>\n");
        let mut html = self.with_fingerprints(page, &source);
        if page != CONSOLE {
            let bundle =
                |kind| self.address(&format!("bundles/{page}.{kind}")).map(Option::unwrap_or_default);
            head += &format!(
                "<link rel=\"stylesheet\" href=\"{}\">\n<script type=\"module\" src=\"{}\"></script>\n\
                 <link rel=\"preload\" as=\"fetch\" crossorigin href=\"{}\">\n",
                bundle("css")?,
                bundle("js")?,
                texts.address()
            );
            let kept: Vec<_> =
                html.lines().filter(|line| stylesheet(line).or(script(line)).is_none()).collect();
            html = kept.join("\n");
        }
        let html = self.filled(&html, texts)?.replacen("</head>", &format!("{head}</head>"), 1);
        Ok(Some(Asset::new("text/html; charset=utf-8", html)))
    }

    /// Replaces each `{{key}}` in one pass, so that a text which looks like one stays as it is.
    fn filled(&self, html: &str, texts: &Catalogue) -> Result<String, ApiError> {
        let [logo, icon] = self.picture_addresses()?;
        let mut pieces = html.split("{{");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (key, rest) = piece.split_once("}}").unwrap_or(("", piece));
            filled += &escaped(match key {
                "name" => self.brand.shown_name(),
                "language" => &texts.code,
                "direction" => texts.direction(),
                "logo" => &logo,
                "icon" => &icon,
                key => texts.get(key).unwrap_or(key),
            });
            filled += rest;
        }
        Ok(filled)
    }

    /// `name` is a page's with `.css` or `.js`.
    pub(super) fn bundle(&self, name: &str) -> anyhow::Result<Option<Asset>> {
        let Some((page, kind)) = name.rsplit_once('.').filter(|&(page, _)| page != CONSOLE) else {
            return Ok(None);
        };
        let Some(html) = self.source_of(page)? else { return Ok(None) };
        let read = |name: &str| {
            let source = self.text_of(name).with_context(|| format!("there is no {name}"))?;
            Ok(self.with_fingerprints(name, &source))
        };
        Ok(match (kind, html.lines().find_map(script)) {
            ("js", Some(entry)) => {
                Some(Asset::new("text/javascript; charset=utf-8", join::modules(entry, &read)?))
            }
            ("css", _) => {
                let mut joined = String::new();
                for name in html.lines().filter_map(stylesheet) {
                    join::code_lines(&read(name)?).try_for_each(|line| writeln!(joined, "{line}"))?;
                }
                Some(Asset::new("text/css; charset=utf-8", joined))
            }
            _ => None,
        })
    }

    /// A page's file has what it adds to the head, then the header's `<h1>` if it has one, and then its `<main>`.
    fn source_of(&self, page: &str) -> anyhow::Result<Option<String>> {
        let own = match self.games.get(page) {
            Some(_) => self.text_of(&format!("games/{page}/index.html")),
            None => self.text_of(&format!("{page}.html")).filter(|_| !page.contains('/')),
        };
        let Some(source) = own.as_ref().filter(|_| page != CONSOLE) else { return Ok(own) };
        let (front, main) = source.split_at(source.find("<main").context("it has no <main>")?);
        let (head, heading) = front.split_at(front.find("<h1").unwrap_or(front.len()));
        let layout = self.text_of(LAYOUT).context("there is no layout")?;
        Ok(Some(layout.replace("{{head}}", head).replace("{{heading}}", heading).replace("{{main}}", main)))
    }

    fn text_of(&self, name: &str) -> Option<String> {
        self.games.file(name).map(|file| String::from_utf8_lossy(&file.data).into_owned())
    }

    /// Gives each quoted path of a picture its fingerprint. Only a stylesheet's paths can be relative to it.
    fn with_fingerprints(&self, name: &str, source: &str) -> String {
        let address = |piece: &str| {
            let is_path = PICTURE_ENDINGS.iter().any(|ending| piece.ends_with(ending))
                && (piece.starts_with('/') || name.ends_with(".css"));
            is_path.then(|| self.address(&join::resolve(name, piece)).ok()?).flatten()
        };
        let pieces: Vec<Cow<str>> =
            source.split('"').map(|piece| address(piece).map_or(piece.into(), Cow::Owned)).collect();
        pieces.join("\"")
    }
}
