//! The command line.

mod audit;
mod backup;
mod key;
mod logging;
mod restore;
mod serve;
mod signals;
mod staff;
mod verify;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::settings::Settings;

/// Mines, colour prediction and Monopoly on one durable wallet. With no command, it serves.
#[derive(Parser)]
#[command(name = "croupier", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the games and the APIs on one port
    Serve(serve::Options),
    /// Recompute every balance from the ledger and replay finished rounds; safe beside a running server
    Audit(DataDirOption),
    /// Add a member of staff, or reset their password; safe beside a running server
    #[command(subcommand)]
    Staff(staff::Command),
    /// Replace the generated operator key; safe beside a running server
    #[command(subcommand)]
    Key(key::Command),
    /// Copy the database to one file, and check it; safe beside a running server
    Backup(backup::Options),
    /// Fill a folder from a backup or a replica, refunding its open games and pausing betting
    Restore(restore::Options),
    /// Print the settings that a server would start with, secrets withheld
    CheckSettings {
        /// A TOML settings file; CROUPIER_<SECTION>__<KEY> in the environment overrides it
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Recompute a result from its seeds, with no server
    #[command(subcommand)]
    Verify(verify::Game),
}

#[derive(Args)]
struct DataDirOption {
    /// The folder of the database and the generated secrets [default: croupier-data]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl DataDirOption {
    fn path(&self) -> &Path {
        self.data_dir.as_deref().unwrap_or(Path::new("croupier-data"))
    }
}

/// Runs the command in the process's arguments.
///
/// # Errors
/// Whatever stopped the command, in words for the operator.
pub fn run() -> anyhow::Result<ExitCode> {
    let cli = Cli::parse();
    let outcome = execute(cli.command.unwrap_or(Command::Serve(cli.serve)));
    logging::finish();
    outcome
}

fn execute(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Serve(options) => serve::run(options)?,
        Command::Audit(option) => return audit::run(option.path()),
        Command::Staff(command) => staff::run(command)?,
        Command::Key(command) => key::run(command)?,
        Command::Backup(options) => backup::run(options)?,
        Command::Restore(options) => restore::run(options)?,
        Command::CheckSettings { config } => {
            print!("{}", toml::to_string(&Settings::load(config.as_deref())?)?)
        }
        Command::Verify(game) => verify::run(game)?,
    }
    Ok(ExitCode::SUCCESS)
}
