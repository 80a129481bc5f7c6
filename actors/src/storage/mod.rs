//! SQLite: opening the database, migrating it, and reading it off the actors' threads.

pub mod backup;
mod cached;
pub mod files;
mod readers;
mod schema;
mod stamp;

use std::path::Path;

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel_migrations::{EmbeddedMigrations, MigrationHarness};

pub(crate) use cached::{Cached, Param, cached};
pub use readers::Readers;
pub use schema::Schema;
pub(crate) use schema::has_table;
pub(crate) use stamp::Stamp;
pub use stamp::{Mismatch, STAMP_FILE, find_mismatch, has_foreign_log};

/// How long a statement waits for another process, such as an operator's `sqlite3` shell.
pub(crate) const WAIT_FOR_LOCKS: &str = "PRAGMA busy_timeout = 5000;";

diesel::table! {
    installation (id) {
        id -> BigInt,
        epoch -> Text,
        probes -> BigInt,
        operator_id -> Nullable<Text>,
    }
}

/// The `id` for an `INSERT` into one of the tables whose ids are shown: `NULL`, but for the first after a restore.
macro_rules! next_id {
    ($table:literal) => {
        concat!(
            "(SELECT first_id FROM installation WHERE first_id > coalesce((SELECT max(id) FROM ",
            $table,
            "), 1))"
        )
    };
}
pub(crate) use next_id;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("there is no database at {0}; name its folder with --data-dir")]
    Missing(String),
    #[error("cannot open the database: {0}")]
    Connect(#[from] ConnectionError),
    #[error("cannot open the database: {0}")]
    Pool(#[from] r2d2::Error),
    #[error("cannot read the database: {0}")]
    Query(#[from] diesel::result::Error),
    #[error("cannot migrate the database: {0}")]
    Migrate(Box<dyn std::error::Error + Send + Sync>),
    #[error(
        "the database was written by a newer Croupier (it has migration {0}); run that version or a later one"
    )]
    Newer(String),
    #[error("cannot use the database's folder: {0}")]
    Files(#[from] std::io::Error),
    #[error("it is neither a backup nor a database of Croupier's")]
    NotBackup,
    #[error("another program is using the database")]
    InUse,
    #[error("the backup is damaged: {0}")]
    Damaged(String),
    #[error("cannot copy the database: {0}")]
    Copy(diesel::result::Error),
    #[error("cannot recover the open games: {0}")]
    Recover(#[from] crate::wallet::WalletError),
}

/// The one connection that writes, before [`migrate`]. It is for the wallet, which makes the checkpoints.
pub(crate) fn open_for_writing(
    path: &Path,
    migrations: &EmbeddedMigrations,
) -> Result<SqliteConnection, OpenError> {
    let mut db = connect(path)?;
    Schema::read(&mut db, migrations)?;
    db.batch_execute(
        "PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;
         PRAGMA fullfsync = ON;
         PRAGMA foreign_keys = ON;
         PRAGMA temp_store = MEMORY;
         PRAGMA cache_size = -16384;
         PRAGMA wal_autocheckpoint = 0;",
    )?;
    // The last run may have left a commit in the log whose sync failed or never came, and which only the kernel's
    // cache holds. This writes it anew and syncs it, before anyone is told of it or a later commit rests on it.
    db.batch_execute("PRAGMA wal_checkpoint(PASSIVE);")?;
    Ok(db)
}

pub(crate) fn migrate(db: &mut SqliteConnection, migrations: EmbeddedMigrations) -> Result<(), OpenError> {
    db.run_pending_migrations(migrations).map(drop).map_err(OpenError::Migrate)
}

/// A connection that cannot write, to a database that exists. It is safe beside a running server.
pub(crate) fn open_for_reading(path: &Path) -> Result<SqliteConnection, OpenError> {
    if !path.is_file() {
        return Err(OpenError::Missing(path.display().to_string()));
    }
    let mut db = SqliteConnection::establish(&path.to_string_lossy())?;
    restrict_to_reading(&mut db)?;
    Ok(db)
}

fn connect(path: &Path) -> Result<SqliteConnection, OpenError> {
    let mut db = SqliteConnection::establish(&path.to_string_lossy())?;
    db.batch_execute(WAIT_FOR_LOCKS)?;
    Ok(db)
}

fn restrict_to_reading(db: &mut SqliteConnection) -> QueryResult<()> {
    db.batch_execute(WAIT_FOR_LOCKS)?;
    db.batch_execute("PRAGMA query_only = ON;")
}

/// The random text that tells this database from every other, and from a restored copy of itself.
pub(crate) fn epoch(db: &mut SqliteConnection) -> QueryResult<String> {
    installation::table.select(installation::epoch).first(db)
}

/// Turns a stored value that makes no sense into a storage error.
pub(crate) fn corrupt(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> diesel::result::Error {
    diesel::result::Error::DeserializationError(cause.into())
}
