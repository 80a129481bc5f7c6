use std::path::Path;
use std::process::ExitCode;

use crate::data_dir;

pub fn run(data_dir: &Path) -> anyhow::Result<ExitCode> {
    let findings = croupier_actors::audit::run(&data_dir::database_path(data_dir))?;
    for (what, count) in &findings.counts {
        println!("checked {count} {what}");
    }
    for difference in &findings.differences {
        println!("DIFFERS: {difference}");
    }
    if findings.difference_count == 0 {
        println!("audit passed");
        return Ok(ExitCode::SUCCESS);
    }
    println!("audit failed: {} differences", findings.difference_count);
    Ok(ExitCode::FAILURE)
}
