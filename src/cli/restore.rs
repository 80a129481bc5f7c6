use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use croupier_actors::kit::Games;
use croupier_actors::restore::Report;

use super::DataDirOption;
use crate::{backups, data_dir};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    data: DataDirOption,
    /// A backup, or a copy of a database such as `litestream restore` gives
    file: PathBuf,
    /// Restore it even if its audit fails
    #[arg(long)]
    accept_differences: bool,
}

pub fn run(Options { data, file, accept_differences }: Options, games: &Games) -> anyhow::Result<()> {
    // A job that fails logs its cause.
    super::logging::start(crate::settings::LogFormat::Text, "error");
    let outcome = backups::restore(&file, data.path(), games, |findings| {
        super::audit::print(findings);
        ensure!(
            findings.difference_count == 0 || accept_differences,
            "it fails its audit; use an earlier backup, or --accept-differences"
        );
        Ok(())
    });
    let (Report { backup, voided, payments_held }, replaced) =
        outcome.with_context(|| format!("cannot restore {}", file.display()))?;
    println!("Restored into {}.", data.path().display());
    if let Some(time) = backup.through {
        println!("  Last activity in the file {}", jiff::Timestamp::from_millisecond(time.0)?);
    }
    voided.iter().for_each(|undone| println!("  {:<25} {}", undone.label, undone.count));
    println!("  Payments held for staff   {payments_held}");
    if let Some(folder) = replaced {
        println!("The database that was there is now in {}.", folder.display());
    }
    println!(
        "The generated operator key is new, in {}. A key in the settings stays as it is.",
        data.path().join(data_dir::OPERATOR_KEY_FILE).display()
    );
    println!("Keys with scopes are suspended until an admin confirms them, under Keys in the console.");
    println!(
        "Betting is paused, and withdrawals are held, until POST /api/admin/resume. The console lists what to do first."
    );
    Ok(())
}
