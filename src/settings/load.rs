//! Reads the settings file and lays the environment over it.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use serde::Deserialize;
use toml::{Table, Value};

use super::Settings;

const PREFIX: &str = "CROUPIER_";

impl Settings {
    /// # Errors
    /// The file cannot be read, or [`Self::parse`] refuses it.
    pub fn load(file: Option<&Path>) -> anyhow::Result<Settings> {
        let read = |path: &Path| {
            std::fs::read_to_string(path)
                .with_context(|| format!("cannot read the settings file {} as UTF-8 text", path.display()))
        };
        let text = file.map(read).transpose()?.unwrap_or_default();
        let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Settings::parse(&text, std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value))))
    }

    /// # Errors
    /// A key is unknown or a value is bad; the message names it.
    pub fn parse(
        file: &str,
        environment: impl IntoIterator<Item = (String, String)>,
    ) -> anyhow::Result<Settings> {
        let mut table = parse_file(file)?;
        // serde would fill a section from a list, and quote any other value, which may be a secret.
        if let Some((name, _)) = table.iter().find(|(_, section)| !section.is_table()) {
            bail!("bad setting: `{name}` is not a [section], and every key belongs under one");
        }
        for (name, text) in environment.into_iter().filter(|(_, text)| !text.trim().is_empty()) {
            // Without `__` it names no section, and is somebody else's variable.
            let Some((section, key)) = name.strip_prefix(PREFIX).and_then(|rest| rest.split_once("__"))
            else {
                continue;
            };
            let (section, key) = (section.to_lowercase(), key.to_lowercase());
            let value = interpret(&section, &key, &text)
                .with_context(|| format!("bad environment variable {name}"))?;
            if let Value::Table(entries) = table.entry(section).or_insert_with(|| Table::new().into()) {
                entries.insert(key, value);
            }
        }
        let settings = convert(table).context("bad setting")?;
        settings.check().context("bad setting")?;
        Ok(settings)
    }
}

fn parse_file(file: &str) -> anyhow::Result<Table> {
    file.parse().map_err(|error: toml::de::Error| {
        // The parser's own report quotes the line, which may hold a secret.
        let before = file.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
        let line = before.matches('\n').count();
        let text = file.lines().nth(line).unwrap_or_default();
        let key = text
            .split_once('=')
            .map(|(key, _)| key.trim())
            .filter(|key| key.chars().all(|letter| letter.is_ascii_alphabetic() || "_.".contains(letter)))
            .map(|key| format!(" ({key})"));
        let cause = pasting_mishap(text).unwrap_or(error.message());
        anyhow!("bad settings file, line {}{}: {cause}", line + 1, key.unwrap_or_default())
    })
}

/// What a line can pick up on its way from a web page or a chat. The parser's words for these mislead.
fn pasting_mishap(line: &str) -> Option<&'static str> {
    let code = line.split('#').next()?;
    if code.trim_start().starts_with("```") {
        Some("this is a Markdown code fence; delete it")
    } else if code.contains(|letter: char| letter.is_whitespace() && !letter.is_ascii()) {
        Some("it has a no-break space or the like; type a plain space in its place")
    } else if code.contains(['“', '”', '‘', '’']) {
        Some("it has curly quotes; type straight ones in their place")
    } else {
        None
    }
}

fn convert(table: Table) -> anyhow::Result<Settings> {
    serde_path_to_error::deserialize(table)
        .map_err(|error| anyhow!("{}: {}", error.path(), error.inner().message()))
}

/// The environment has only text, so a value is the first reading of it that its key accepts: as it stands,
/// as a TOML value, or as a list with commas.
fn interpret(section: &str, key: &str, text: &str) -> anyhow::Result<Value> {
    let accept = |value: Value| {
        let entries = Table::from_iter([(key.to_owned(), value.clone())]);
        convert(Table::from_iter([(section.to_owned(), entries.into())])).map(|_| value)
    };
    let literal = toml::de::ValueDeserializer::parse(text.trim()).and_then(Value::deserialize).ok();
    let list: Vec<&str> = text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
    let mut errors = Vec::new();
    for reading in [Some(text.into()), literal, Some(list.into())].into_iter().flatten() {
        match accept(reading) {
            Ok(value) => return Ok(value),
            Err(error) => errors.push(error),
        }
    }
    // The reading of the right type has the most telling complaint.
    let telling = errors.iter().position(|error| !error.to_string().contains("invalid type")).unwrap_or(0);
    Err(errors.swap_remove(telling))
}
