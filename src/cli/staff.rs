//! `croupier staff`: for the first admin, and for a lost password. It is safe beside a running server.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use croupier_actors::kit::Games;
use croupier_actors::staff::{Role, Roster, StaffError};
use croupier_ledger::Author;
use croupier_ledger::runtime::Sources;
use croupier_ledger::storage::{OpenError, edit_offline};

use super::DataDirOption;
use crate::admin::SetupLink;
use crate::data_dir::{self, DataDir};
use crate::kit::{Config, Plugin};

#[derive(Subcommand)]
pub enum Command {
    /// Add a member of staff, and print the one-time link with which they choose a password
    Add {
        #[command(flatten)]
        member: Member,
        /// admin, finance, support or read-only
        #[arg(long)]
        role: Role,
    },
    /// Forget a member's password and second factor, end their sessions, and print a new link
    Reset(Member),
}

#[derive(Args)]
pub struct Member {
    name: String,
    #[command(flatten)]
    data: DataDirOption,
    /// Where browsers reach the server, for the link [default: web.public_url, or http://127.0.0.1:8080]
    #[arg(long, value_name = "URL")]
    url: Option<String>,
    /// A TOML settings file, for web.public_url
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Why, for the change log
    #[arg(long)]
    reason: Option<String>,
}

pub fn run(command: Command, plugins: &[Plugin]) -> anyhow::Result<()> {
    let (Member { name, data, url, config, reason }, role) = match command {
        Command::Add { member, role } => (member, Some(role)),
        Command::Reset(member) => (member, None),
    };
    let Config { settings, games, .. } = Config::load(config.as_deref(), plugins)?;
    let url =
        url.or(settings.web.public_url.map(|base| base.0)).unwrap_or("http://127.0.0.1:8080".to_owned());
    let database = data_dir::database_path(data.path());
    let is_missing = data_dir::lacks_database(data.path());
    // Without the flag, this is most likely the wrong directory.
    if is_missing && (role.is_none() || data.data_dir.is_none()) {
        return Err(OpenError::Missing(database.display().to_string()).into());
    }
    let new_folder = is_missing.then(|| DataDir::lock(data.path())).transpose()?;
    if let Some(folder) = &new_folder {
        eprintln!("Creating a new database in {}", folder.path().display());
    }
    let (author, link) = (Author::command_line(reason), SetupLink::random());
    let member = edit_roster(data.path(), &games.actors, |roster| match role {
        Some(role) => roster.add(&author, &name, role, &link.hash()),
        None => roster.reset(&author, &name, &link.hash()),
    })?;
    eprintln!(
        "{} ({}) chooses a password at this link. It works once, for 24 hours:",
        member.name,
        member.role.name()
    );
    println!("{}", link.url(url.trim_end_matches('/'), Some(&member.name)));
    Ok(())
}

pub fn edit_roster<T>(
    data: &Path,
    games: &Games,
    edit: impl FnOnce(&mut Roster) -> Result<T, StaffError>,
) -> anyhow::Result<T> {
    let (database, now) = (data_dir::database_path(data), Sources::system().clock.now());
    Ok(edit_offline(&database, games.migrations(), |db| edit(&mut Roster::new(db, now)))??)
}
