//! The command line.

mod audit;
mod serve;
mod staff;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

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
    /// Recompute a result from its seeds, with no server
    #[command(subcommand)]
    Verify(verify::Game),
}

#[derive(Args)]
struct DataDirOption {
    /// The folder of the database and the generated secrets
    #[arg(long, value_name = "DIR", default_value = "croupier-data")]
    data_dir: PathBuf,
}

/// Runs the command in the process's arguments.
///
/// # Errors
/// Whatever stopped the command, in words for the operator.
pub fn run() -> anyhow::Result<ExitCode> {
    let cli = Cli::parse();
    match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(options) => serve::run(options)?,
        Command::Audit(option) => return audit::run(&option.data_dir),
        Command::Staff(command) => staff::run(command)?,
        Command::Verify(game) => verify::run(game)?,
    }
    Ok(ExitCode::SUCCESS)
}
