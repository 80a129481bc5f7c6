//! The settings file, with the environment laid over it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, anyhow, bail};
use figment::Figment;
use figment::providers::Serialized;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const PREFIX: &str = "CROUPIER_";

/// What was given, for the host and each game to read their keys from.
#[derive(Default)]
pub struct Sections {
    /// By section and key.
    given: BTreeMap<(String, String), toml::Value>,
    /// The variable that a value came from, unless it came from the file.
    variables: BTreeMap<(String, String), String>,
    in_force: BTreeMap<&'static str, serde_json::Map<String, Value>>,
}

impl Sections {
    pub(crate) fn read_file(path: &Path) -> anyhow::Result<String> {
        std::fs::read_to_string(path)
            .with_context(|| format!("cannot read the settings file {} as UTF-8 text", path.display()))
    }

    pub(crate) fn new(
        file: &str,
        environment: impl IntoIterator<Item = (String, String)>,
    ) -> anyhow::Result<Sections> {
        let mut sections = Sections::default();
        for (section, keys) in file.parse::<toml::Table>().map_err(|error| locate(&error, file))? {
            let toml::Value::Table(keys) = keys else {
                bail!("bad setting: `{section}` is not a [section], and every key belongs under one");
            };
            sections.given.extend(keys.into_iter().map(|(key, value)| ((section.clone(), key), value)));
        }
        for (name, text) in environment.into_iter().filter(|(_, text)| !text.trim().is_empty()) {
            // Without `__` it names no section, and is somebody else's variable.
            if let Some((section, key)) = name.strip_prefix(PREFIX).and_then(|rest| rest.split_once("__")) {
                let place = (section.to_lowercase(), key.to_lowercase());
                sections.given.insert(place.clone(), text.trim().into());
                sections.variables.insert(place, name);
            }
        }
        Ok(sections)
    }

    /// Takes the keys of `T` from a section, which may have others too. `T` needs `#[serde(default)]`.
    ///
    /// # Errors
    /// A value is bad; the message names its key.
    pub fn read<T: Default + Serialize + DeserializeOwned>(
        &mut self,
        section: &'static str,
    ) -> anyhow::Result<T> {
        let mut keys = toml::Table::new();
        for (key, default) in fields(&T::default())? {
            let place = (section.to_owned(), key);
            if let Some(value) = self.given.remove(&place) {
                let is_text = self.variables.contains_key(&place);
                keys.insert(place.1, if is_text { like(&default, value) } else { value });
            }
        }
        // "Lossy" reads text as the number or the truth value that a key takes. The environment has only text.
        let values: T = Figment::from(Serialized::defaults(keys)).extract_lossy().map_err(|error| {
            anyhow!("{}: {}", self.name(section, error.path.first().map_or("", String::as_str)), error.kind)
        })?;
        self.in_force.entry(section).or_default().extend(fields(&values)?);
        Ok(values)
    }

    /// Refuses a key that nobody has taken, and returns the values of all the others.
    pub(crate) fn finish(self) -> anyhow::Result<Value> {
        let Some((section, key)) = self.given.keys().next() else {
            return Ok(serde_json::to_value(self.in_force)?);
        };
        let (unknown, known): (_, Vec<&str>) = match self.in_force.get(&**section) {
            Some(keys) => (format!("key `{key}`"), keys.keys().map(String::as_str).collect()),
            None => (format!("section `{section}`"), self.in_force.keys().copied().collect()),
        };
        bail!("{}: unknown {unknown}, expected one of `{}`", self.name(section, key), known.join("`, `"))
    }

    fn name(&self, section: &str, key: &str) -> String {
        match self.variables.get(&(section.to_owned(), key.to_owned())) {
            Some(variable) => format!("bad setting {section}.{key}, from the environment's {variable}"),
            None => format!("bad setting {section}.{key}"),
        }
    }
}

fn fields(section: &impl Serialize) -> serde_json::Result<serde_json::Map<String, Value>> {
    serde_json::from_value(serde_json::to_value(section)?)
}

/// A variable may be written as in the file, if that gives the kind of value that its default is. A list may also be
/// written with commas alone.
fn like(default: &Value, variable: toml::Value) -> toml::Value {
    let text = variable.as_str().unwrap_or_default();
    match (default, text.parse::<toml::Value>()) {
        (Value::Number(_), Ok(literal @ toml::Value::Integer(_)))
        | (Value::String(_), Ok(literal @ toml::Value::String(_)))
        | (Value::Array(_), Ok(literal @ toml::Value::Array(_))) => literal,
        (Value::Array(_), _) => {
            text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect::<Vec<_>>().into()
        }
        _ => variable,
    }
}

/// The parser's own report quotes the line, which may hold a secret. This names its key, and any sign in it that TOML
/// has no use for, since a no-break space or a curly quote is easy to overlook.
fn locate(error: &toml::de::Error, file: &str) -> anyhow::Error {
    let before = file.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
    let number = before.matches('\n').count();
    let line = file.trim_start_matches('\u{feff}').lines().nth(number).unwrap_or_default();
    let key = line.split_once('=').map(|(key, _)| key.trim());
    let key =
        key.filter(|key| key.chars().all(|letter| letter.is_ascii_alphabetic() || "_.".contains(letter)));
    let mut signs = line.chars().take_while(|&sign| sign != '#');
    let stray = signs.find(|&sign| sign == '`' || !(sign.is_ascii() || sign.is_alphanumeric()));
    anyhow!(
        "bad settings file, line {}{}: {}{}",
        number + 1,
        key.map(|key| format!(" ({key})")).unwrap_or_default(),
        stray.map(|sign| format!("it has the stray character {sign:?}; ")).unwrap_or_default(),
        error.message()
    )
}
