use std::path::Path;
use std::process::ExitCode;

use anyhow::bail;
use croupier_actors::audit::Progress;
use croupier_actors::kit::Games;
use croupier_ledger::audit::Findings;
use croupier_ledger::runtime::yield_to_play;
use croupier_ledger::storage::{OpenError, Schema};

use crate::data_dir;

pub fn run(data_dir: &Path, games: &Games) -> anyhow::Result<ExitCode> {
    let database = data_dir::database_path(data_dir);
    match Schema::of(&database, games.migrations())? {
        Schema::Blank => bail!(OpenError::Missing(database.display().to_string())),
        Schema::Older { .. } => {
            bail!(
                "the database is from an older Croupier; audit it with that version, or start the server once to upgrade it"
            )
        }
        Schema::Current => {}
    }
    yield_to_play();
    let findings = Progress::default().resume(&database, games)?;
    print(&findings);
    Ok(if findings.difference_count == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn print(findings: &Findings) {
    for (what, count) in &findings.counts {
        println!("checked {count} {what}");
    }
    for difference in &findings.differences {
        println!("DIFFERS: {difference}");
    }
    match findings.difference_count {
        0 => println!("audit passed"),
        count => println!("audit failed: {count} differences"),
    }
}
