//! All that a server starts with.

use std::path::Path;

use super::{GameList, Plugin};
use crate::settings::{Sections, Settings};

pub struct Config {
    pub settings: Settings,
    pub games: GameList,
    /// Every section and key with the value in force, secrets withheld. One that is unset is null.
    pub shown: serde_json::Value,
}

impl Config {
    /// Reads the file, if there is one, and the process's environment.
    ///
    /// # Errors
    /// The file cannot be read, or [`Self::parse`] refuses it.
    pub fn load(file: Option<&Path>, plugins: &[Plugin]) -> anyhow::Result<Config> {
        let text = file.map(Sections::read_file).transpose()?.unwrap_or_default();
        let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Config::parse(&text, std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value))), plugins)
    }

    /// # Errors
    /// A key is unknown or a value is bad; the message names it.
    pub fn parse(
        file: &str,
        environment: impl IntoIterator<Item = (String, String)>,
        plugins: &[Plugin],
    ) -> anyhow::Result<Config> {
        let mut sections = Sections::new(file, environment)?;
        let (settings, games) = (Settings::read(&mut sections)?, GameList::new(plugins, &mut sections)?);
        Ok(Config { settings, games, shown: sections.finish()? })
    }
}
