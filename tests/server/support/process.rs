//! The built binary.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::{Api, OPERATOR_ID, OPERATOR_KEY};

/// The binary that cargo built, unless `CROUPIER_BIN` names another.
pub fn croupier() -> Command {
    Command::new(std::env::var_os("CROUPIER_BIN").unwrap_or(env!("CARGO_BIN_EXE_croupier").into()))
}

/// What `croupier audit` printed, as `Ok` if it passed.
pub fn audit(folder: &Path) -> Result<String, String> {
    outcome(croupier().arg("audit").arg("--data-dir").arg(folder))
}

/// What a command printed, as `Ok` if it succeeded.
pub fn outcome(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(report) } else { Err(report) }
}

/// `croupier serve` on the real clock. Dropping it is `kill -9`.
pub struct Process {
    pub child: Child,
    /// What start-up printed.
    pub banner: String,
    api: Api,
    log: PathBuf,
}

impl Process {
    /// With the tests' operator and no rate limits or backups, unless `environment` says otherwise.
    pub fn start(folder: &Path, environment: &[(&str, &str)]) -> Process {
        Process::start_with(croupier(), folder, environment)
    }

    pub fn start_with(mut command: Command, folder: &Path, environment: &[(&str, &str)]) -> Process {
        command.env("CROUPIER_OPERATOR__ID", OPERATOR_ID).env("CROUPIER_OPERATOR__KEY", OPERATOR_KEY);
        command.env("CROUPIER_LIMITS__RATE_LIMITING", "false").env("CROUPIER_BACKUP__EVERY_MINUTES", "0");
        command.envs(environment.iter().copied());
        Process::run(&mut command, folder)
    }

    /// Returns once the server is ready.
    pub fn run(command: &mut Command, folder: &Path) -> Process {
        let log = folder.join("server.log");
        command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(folder);
        command.stdout(Stdio::piped()).stderr(File::options().create(true).append(true).open(&log).unwrap());
        let mut child = command.spawn().unwrap();
        let (mut output, mut banner) = (BufReader::new(child.stdout.as_mut().unwrap()), String::new());
        while !banner.contains("Operator key") && output.read_line(&mut banner).unwrap() > 0 {}
        let address = banner.split_whitespace().find_map(|word| word.strip_prefix("http://"));
        let address = address.unwrap_or_else(|| panic!("no start: {}", fs::read_to_string(&log).unwrap()));
        Process { api: Api::new(address.parse().unwrap()), child, banner, log }
    }

    /// Everything that servers on this folder have logged.
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// The log, once it has `words`. A line is written a moment after its event.
    pub async fn logged(&self, words: &str) -> String {
        super::eventually(words, async || Some(self.log()).filter(|log| log.contains(words))).await
    }
}

impl Deref for Process {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
