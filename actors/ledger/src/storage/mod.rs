//! SQLite: opening the database, migrating it, and reading it off the actors' threads.

pub mod backup;
mod cached;
mod db;
pub mod files;
mod migrations;
mod readers;
mod rights;
mod rows;
mod stamp;
mod tuning;

use std::path::Path;

use diesel::connection::SimpleConnection;
use diesel::prelude::*;

pub(crate) use cached::all_given;
pub use cached::{Param, Statement};
pub use db::Db;
pub(crate) use db::{Aftermath, WAIT_FOR_LOCKS};
pub(crate) use migrations::has_table;
pub use migrations::{Migrations, Schema};
pub use readers::Readers;
pub use rights::GameScope;
pub(crate) use rights::Rights;
pub use rows::FromRow;
pub(crate) use stamp::Stamp;
pub use stamp::{Mismatch, STAMP_FILE, find_mismatch, has_foreign_log};

/// The `id` for an `INSERT` into one of the tables whose ids are shown: `NULL`, but for the first after a restore.
#[macro_export]
macro_rules! next_id {
    ($table:literal) => {
        concat!(
            "(SELECT first_id FROM installation WHERE first_id > coalesce((SELECT max(id) FROM ",
            $table,
            "), 1))"
        )
    };
}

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
        "the database was written by a newer Croupier, or one with more games (it has migration {0}); run that version or a later one"
    )]
    Newer(String),
    #[error("the database is from an older Croupier; start the server once to upgrade it")]
    Outdated,
    #[error("cannot use the database's folder: {0}")]
    Files(#[from] std::io::Error),
    #[error("it is neither a backup nor a database of Croupier's")]
    NotBackup,
    #[error("another program is using the database")]
    InUse,
    #[error("the backup is damaged: {0}")]
    Damaged(String),
    #[error("the backup was given up, to leave room for play: the database's disk fell below {0} MiB free")]
    FillingUp(u64),
    #[error("cannot copy the database: {0}")]
    Copy(diesel::result::Error),
    #[error("cannot recover the open games: {0}")]
    Recover(#[from] crate::error::WalletError),
}

/// The one connection that writes, before [`migrate`]. It is for the wallet, which makes the checkpoints.
pub(crate) fn open_for_writing(path: &Path, migrations: &Migrations) -> Result<Db, OpenError> {
    let mut db = Db::open(path)?;
    Schema::read(&mut db, migrations)?;
    db.batch_execute(
        "PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;
         PRAGMA fullfsync = ON;
         PRAGMA foreign_keys = ON;
         PRAGMA temp_store = MEMORY;
         PRAGMA secure_delete = ON;
         PRAGMA cache_size = -16384;
         PRAGMA wal_autocheckpoint = 0;",
    )?;
    // The last run may have left a commit in the log whose sync failed or never came, and which only the kernel's
    // cache holds. This writes it anew and syncs it, before anyone is told of it or a later commit rests on it.
    db.batch_execute("PRAGMA wal_checkpoint(PASSIVE);")?;
    Ok(db)
}

/// A connection that cannot write, to a database that exists. It is safe beside a running server.
///
/// # Errors
/// The database is missing or cannot be opened.
pub fn open_for_reading(path: &Path) -> Result<Db, OpenError> {
    let mut db = open_to_inspect(path)?;
    db.with(Rights::Reader);
    Ok(db)
}

/// As [`open_for_reading`], but it may ask for pragmas.
pub(crate) fn open_to_inspect(path: &Path) -> Result<Db, OpenError> {
    let mut db = open_existing(path)?;
    db.batch_execute("PRAGMA query_only = ON;")?;
    Ok(db)
}

fn open_existing(path: &Path) -> Result<Db, OpenError> {
    if path.is_file() { Db::open(path) } else { Err(OpenError::Missing(path.display().to_string())) }
}

/// For the command line: one short transaction that cannot move money, and that a running wallet simply waits for.
///
/// # Errors
/// The database is missing or outdated. An error of `work` is the inner one.
pub fn edit_offline<T, E>(
    path: &Path,
    migrations: &Migrations,
    work: impl FnOnce(&mut Db) -> Result<T, E>,
) -> Result<Result<T, E>, OpenError> {
    let mut db = open_existing(path)?;
    db.batch_execute(
        "PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 0;",
    )?;
    match Schema::read(&mut db, migrations)? {
        Schema::Blank => migrations.run(&mut db)?,
        Schema::Older { .. } => return Err(OpenError::Outdated),
        Schema::Current => {}
    }
    db.batch_execute("BEGIN IMMEDIATE")?;
    let outcome = work(db.with(Rights::Host));
    db.with(Rights::Ledger).batch_execute(if outcome.is_ok() { "COMMIT" } else { "ROLLBACK" })?;
    Ok(outcome)
}

/// The random text that tells this database from every other, and from a restored copy of itself.
pub fn epoch(db: &mut Db) -> QueryResult<String> {
    crate::sql!("SELECT epoch FROM installation").get_result(db)
}

/// Turns a stored value that makes no sense into a storage error.
pub fn corrupt(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> diesel::result::Error {
    diesel::result::Error::DeserializationError(cause.into())
}
