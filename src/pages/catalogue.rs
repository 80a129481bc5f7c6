//! Each language's texts: ours and the games', with English beneath them and the brand's on top.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Context;

use super::Asset;
use super::brand::Texts;
use crate::kit::GameList;

const BUILT_IN: [&str; 8] = ["en", "hi", "pt", "es", "ru", "tr", "id", "ar"];
const RIGHT_TO_LEFT: [&str; 10] = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];
const PLURAL_FORMS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];
const NAME_KEY: &str = "language.name";

type Layer = BTreeMap<String, String>;

pub struct Catalogue {
    pub code: String,
    texts: Layer,
    pub asset: Arc<Asset>,
}

/// English is first.
pub struct Catalogues(Vec<Catalogue>);

/// `pt-BR` for `PT_br`. `None` if it is no language with at most a region.
pub fn language_code(tag: &str) -> Option<String> {
    let is_subtag = |subtag: &str, max_letters| {
        (2..=max_letters).contains(&subtag.len()) && subtag.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    match tag.trim().split_once(['-', '_']) {
        None => is_subtag(tag.trim(), 3).then(|| tag.trim().to_lowercase()),
        Some((language, region)) => (is_subtag(language, 3) && is_subtag(region, 2))
            .then(|| format!("{}-{}", language.to_lowercase(), region.to_uppercase())),
    }
}

fn primary(tag: &str) -> &str {
    tag.split(['-', '_']).next().unwrap_or(tag)
}

/// The key of the form that every language has, if `key` is one form of a plural.
fn other_form(key: &str) -> Option<String> {
    key.rsplit_once('.')
        .filter(|(_, form)| PLURAL_FORMS.contains(form))
        .map(|(stem, _)| format!("{stem}.other"))
}

fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|piece| piece.split_once('}')).map(|(name, _)| name)
}

fn built_in(games: &GameList, code: &str) -> anyhow::Result<Layer> {
    let mut layer = Layer::new();
    for folder in games.iter().map(|(id, _)| format!("games/{id}/")).chain([String::new()]) {
        let name = format!("{folder}text/{code}.json");
        if let Some(file) = games.file(&name) {
            layer.append(&mut serde_json::from_slice(&file.data).with_context(|| name)?);
        }
    }
    Ok(layer)
}

impl Catalogues {
    pub(super) fn merge(games: &GameList, overrides: &Texts) -> anyhow::Result<Catalogues> {
        let own = |code: &str| {
            let mut layer = built_in(games, code)?;
            layer.extend(overrides.get(code).cloned().unwrap_or_default());
            anyhow::Ok(layer)
        };
        let english = own("en")?;
        let added = overrides.keys().map(String::as_str).filter(|code| !BUILT_IN.contains(code));
        let merged = BUILT_IN.into_iter().chain(added).map(|code| {
            let mut texts = if primary(code) == code { Layer::new() } else { own(primary(code))? };
            texts.insert(NAME_KEY.to_owned(), code.to_owned());
            texts.extend(own(code)?);
            // One plural must not be in two languages.
            let mut missing = english.clone();
            missing.retain(|key, _| {
                !texts.contains_key(key) && other_form(key).is_none_or(|other| !texts.contains_key(&other))
            });
            texts.extend(missing);
            let asset = Arc::new(Asset::new("application/json", serde_json::to_vec(&texts)?));
            Ok(Catalogue { code: code.to_owned(), texts, asset })
        });
        merged.collect::<anyhow::Result<_>>().map(Catalogues)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Catalogue> {
        self.0.iter()
    }

    pub fn english(&self) -> &Catalogue {
        &self.0[0]
    }

    /// `pt-BR` and `PT` find `pt`.
    pub fn find(&self, tag: &str) -> Option<&Catalogue> {
        let exact = |tag: &str| {
            language_code(tag).and_then(|code| self.iter().find(|catalogue| catalogue.code == code))
        };
        exact(tag).or_else(|| exact(primary(tag.trim())))
    }

    /// English if there is no tag, or no such language.
    pub fn choose(&self, tag: Option<&str>) -> &Catalogue {
        tag.and_then(|tag| self.find(tag)).unwrap_or(self.english())
    }
}

impl Catalogue {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.texts.get(key).map(String::as_str)
    }

    pub fn name(&self) -> &str {
        self.get(NAME_KEY).unwrap_or(&self.code)
    }

    pub fn direction(&self) -> &'static str {
        if RIGHT_TO_LEFT.contains(&primary(&self.code)) { "rtl" } else { "ltr" }
    }

    pub fn address(&self) -> String {
        self.asset.address(&format!("text/{}.json", self.code))
    }

    /// Whether `text` can stand at `key` in any language. If not, the error says why.
    pub fn check_override(&self, key: &str, text: &str) -> Result<(), String> {
        let plural = other_form(key).and_then(|other| self.get(&other));
        let model = plural.or(self.get(key)).ok_or("the pages have no such key")?;
        let known: Vec<&str> = placeholders(model).chain(plural.map(|_| "count")).collect();
        match placeholders(text).find(|name| !known.contains(name)) {
            Some(name) => Err(format!("it has no placeholder {{{name}}}; the English is \"{model}\"")),
            None => Ok(()),
        }
    }
}
