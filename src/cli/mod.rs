//! The command line.

mod audit;
mod backup;
mod check_wallet;
mod key;
mod logging;
mod restore;
mod serve;
mod signals;
mod staff;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use serde_json::Value;

use crate::kit::{Config, GameList, Plugin};
use crate::settings::Sections;

/// Casino games on one durable wallet. With no command, it serves.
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
    /// Try your own wallet against every rule of the protocol, with a test player whose balance is put back
    CheckWallet(check_wallet::Options),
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

/// Runs the command in the process's arguments, for a server with these games.
pub fn main(plugins: &[Plugin]) -> ExitCode {
    let outcome = run(plugins);
    logging::finish();
    outcome.unwrap_or_else(|error| {
        eprintln!("croupier: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(plugins: &[Plugin]) -> anyhow::Result<ExitCode> {
    // For the commands that read no settings.
    let games = GameList::new(plugins, &mut Sections::default())?;
    let verify = clap::Command::new("verify")
        .about("Recompute a result from its seeds, with no server")
        .subcommand_required(true)
        .subcommands(games.iter().map(|(id, game)| game.verify_options(clap::Command::new(id))));
    let arguments = Cli::command().subcommand(verify).get_matches();
    if let Some((id, options)) = arguments.subcommand_matches("verify").and_then(ArgMatches::subcommand)
        && let Some(game) = games.get(id)
    {
        return game.verify(options).map(|()| ExitCode::SUCCESS);
    }
    let cli = Cli::from_arg_matches(&arguments)?;
    match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(options) => serve::run(options, plugins)?,
        Command::Audit(option) => return audit::run(option.path(), &games.actors),
        Command::Staff(command) => staff::run(command, plugins)?,
        Command::Key(command) => key::run(command, &games.actors)?,
        Command::Backup(options) => backup::run(options, &games.actors)?,
        Command::Restore(options) => restore::run(options, &games.actors)?,
        Command::CheckSettings { config } => print_settings(Config::load(config.as_deref(), plugins)?.shown)?,
        Command::CheckWallet(options) => return check_wallet::run(options, &games),
    }
    Ok(ExitCode::SUCCESS)
}

/// TOML has no null, so a key that is unset is left out.
fn print_settings(shown: Value) -> anyhow::Result<()> {
    let mut sections: BTreeMap<String, BTreeMap<String, Value>> = serde_json::from_value(shown)?;
    sections.values_mut().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    print!("{}", toml::to_string(&sections)?);
    Ok(())
}
