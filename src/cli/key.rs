//! `croupier key`. A running server reads the key's file again whenever it is shown the old key or a new one.

use anyhow::{Context, ensure};
use clap::Subcommand;
use croupier_actors::kit::Games;
use croupier_ledger::Author;

use super::DataDirOption;
use crate::access::tokens;
use crate::data_dir::{self, OPERATOR_KEY_FILE};

#[derive(Subcommand)]
pub enum Command {
    /// Replace the generated operator key; the old one is refused at once
    Rotate {
        #[command(flatten)]
        data: DataDirOption,
        /// Why, for the change log
        #[arg(long)]
        reason: Option<String>,
    },
}

pub fn run(Command::Rotate { data, reason }: Command, games: &Games) -> anyhow::Result<()> {
    let file = data.path().join(OPERATOR_KEY_FILE);
    let unreadable = || format!("cannot read {}", file.display());
    ensure!(
        file.try_exists().with_context(unreadable)?,
        "there is no {}; name the server's folder with --data-dir, or change operator.key if the settings have it",
        file.display()
    );
    #[cfg(unix)]
    let old = file.metadata().with_context(unreadable)?;
    data_dir::write_secret(data.path(), OPERATOR_KEY_FILE, tokens::random_secret())?;
    // A server could not read a file that root has made, and would go on taking the old key.
    #[cfg(unix)]
    std::os::unix::fs::chown(&file, Some(std::os::unix::fs::MetadataExt::uid(&old)), None)
        .with_context(|| format!("cannot give {} back to its owner", file.display()))?;
    println!("The new operator key is in {}. A key in the settings stays as it is.", file.display());

    // Last, since no trouble with the database may keep a leaked key alive.
    let author = Author::command_line(reason);
    super::staff::edit_roster(data.path(), games, |roster| roster.log_key_rotation(&author))
        .context("the key was replaced, but the change log does not say so")
}
