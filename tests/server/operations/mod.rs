//! What an operator does from a shell: settings, backups, restores, upgrades and stopping.

mod backups;
mod folders;
mod log;
mod released;
mod restores;
mod settings;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod stopping;
mod upgrades;

use std::path::Path;
use std::process::{Child, Command};

use crate::support::{Process, croupier, eventually, outcome};

/// All that a command printed, as `Ok` if it succeeded.
fn on_file(verb: &str, folder: &Path, file: &Path) -> Command {
    let mut command = croupier();
    command.arg(verb).arg("--data-dir").arg(folder).arg(file);
    command
}

fn back_up(folder: &Path, file: &Path) -> Result<String, String> {
    outcome(&mut on_file("backup", folder, file))
}

fn restore(folder: &Path, file: &Path) -> Result<String, String> {
    outcome(&mut on_file("restore", folder, file))
}

/// For a start that is expected to fail.
fn serve(folder: &Path) -> Result<String, String> {
    outcome(croupier().args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(folder))
}

fn signal(child: &Child, name: &str) {
    outcome(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())])).unwrap();
}

async fn exit_code(server: &mut Process) -> Option<i32> {
    eventually("the server exits", async || server.child.try_wait().unwrap()).await.code()
}

fn copy_files(from: &Path, to: &Path, names: &[impl AsRef<Path>]) {
    for name in names {
        std::fs::copy(from.join(name), to.join(name)).unwrap();
    }
}

#[track_caller]
fn fails_with(outcome: Result<String, String>, words: &str) {
    let report = outcome.unwrap_err();
    assert!(report.contains(words), "expected {words:?} in {report}");
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
