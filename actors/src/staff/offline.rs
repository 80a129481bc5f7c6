//! The roster from the command line, with or without a running server.

use std::path::Path;

use croupier_rules::time::Timestamp;
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel_migrations::EmbeddedMigrations;

use super::{Roster, StaffError};
use crate::storage::{self, OpenError, Schema};

#[derive(Debug, thiserror::Error)]
pub enum OfflineError {
    #[error("the database is from an older Croupier; start the server once to upgrade it")]
    Outdated,
    #[error("cannot change the database: {0}")]
    Query(#[from] diesel::result::Error),
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Staff(#[from] StaffError),
}

/// Runs `work` in one short transaction on a connection of its own, which a running wallet simply waits for.
/// The connection never leaves this function, and a [`Roster`] cannot move money.
///
/// # Errors
/// The database is missing or outdated, or `work` fails.
pub fn with_roster<T>(
    database: &Path,
    migrations: EmbeddedMigrations,
    now: Timestamp,
    work: impl FnOnce(&mut Roster) -> Result<T, StaffError>,
) -> Result<T, OfflineError> {
    if !database.is_file() {
        return Err(OpenError::Missing(database.display().to_string()).into());
    }
    let mut db = SqliteConnection::establish(&database.to_string_lossy()).map_err(OpenError::from)?;
    db.batch_execute(
        "PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 0;",
    )?;
    db.immediate_transaction(|db| {
        match Schema::read(db, &migrations)? {
            Schema::Blank => storage::migrate(db, migrations)?,
            Schema::Older { .. } => return Err(OfflineError::Outdated),
            Schema::Current => {}
        }
        Ok(work(&mut Roster { db, now })?)
    })
}
