use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;

use super::DataDirOption;
use crate::backups;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    data: DataDirOption,
    /// A file that `croupier backup` or the server wrote
    file: PathBuf,
    /// Restore it even if its audit fails
    #[arg(long)]
    accept_differences: bool,
}

pub fn run(Options { data, file, accept_differences }: Options) -> anyhow::Result<()> {
    // A job that fails logs its cause.
    super::serve::start_logging(crate::settings::LogFormat::Text, "error");
    let voided = backups::restore(&file, &data.data_dir, |findings| {
        super::audit::print(findings);
        ensure!(
            findings.difference_count == 0 || accept_differences,
            "it fails its audit; use an earlier backup, or --accept-differences"
        );
        Ok(())
    });
    let voided = voided.with_context(|| format!("cannot restore {}", file.display()))?;
    println!("Restored into {}.", data.data_dir.display());
    println!("  Mines rounds refunded     {}", voided.mines_rounds);
    println!("  Mines seeds replaced      {}", voided.mines_seeds);
    println!("  Colour periods refunded   {}", voided.color_periods);
    println!("  Monopoly tables refunded  {}", voided.monopoly_tables);
    println!("Betting is paused until POST /api/admin/resume, and so are payments to the operator's wallet.");
    println!(
        "If this is a drill, never resume it with the live wallet.callback_url: it would close live bets."
    );
    Ok(())
}
