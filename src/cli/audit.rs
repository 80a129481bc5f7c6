use std::path::Path;
use std::process::ExitCode;

use anyhow::bail;
use croupier_actors::audit::Findings;
use croupier_actors::storage::{OpenError, Schema};

use crate::{MIGRATIONS, data_dir};

pub fn run(data_dir: &Path) -> anyhow::Result<ExitCode> {
    let database = data_dir::database_path(data_dir);
    match Schema::of(&database, &MIGRATIONS)? {
        Schema::Blank => bail!(OpenError::Missing(database.display().to_string())),
        Schema::Older { .. } => {
            bail!(
                "the database is from an older Croupier; audit it with that version, or start the server once to upgrade it"
            )
        }
        Schema::Current => {}
    }
    let findings = croupier_actors::audit::run(&database)?;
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
