use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use croupier_actors::audit::Progress;
use croupier_actors::kit::Games;
use croupier_ledger::runtime::yield_to_play;

use super::DataDirOption;
use crate::backups::Draft;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    data: DataDirOption,
    /// The file to create
    file: PathBuf,
}

pub fn run(Options { data, file }: Options, games: &Games) -> anyhow::Result<()> {
    let path = std::path::absolute(&file)?;
    let is_free = path.metadata().ok().is_none_or(|found| found.is_file() && found.len() == 0);
    ensure!(is_free, "{} already exists; a backup never replaces anything", file.display());
    let folder = path.parent().context("name a file for the backup")?;
    yield_to_play();
    let draft = Draft::write(data.path(), folder, "croupier-backup-", games, &mut Progress::default())?;
    match &draft.audit {
        Some(findings) => super::audit::print(findings),
        None => println!(
            "not audited, since the database is from an older Croupier; SQLite finds the copy intact"
        ),
    }
    let differences = draft.differences();
    draft.keep_as(&path)?;
    ensure!(differences == 0, "{} was written, but the database in it fails its audit", file.display());
    println!("backed up to {}", file.display());
    Ok(())
}
