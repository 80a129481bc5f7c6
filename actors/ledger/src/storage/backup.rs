//! A backup is one SQLite file: a copy of the database, and a table of what lay beside it. That table also marks the
//! file, so that no server plays on from it without a restore.

use std::path::Path;

use diesel::connection::SimpleConnection;
use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::Text;

use super::migrations::has_table;
use super::{Db, Migrations, OpenError, Schema};

diesel::table! {
    backup_secrets (name) {
        name -> Text,
        value -> Text,
    }
}

/// The names and texts of files in the data folder.
pub type Secrets = Vec<(String, String)>;

/// Writes one snapshot of a database, which may be in use, to the empty file `target`, and checks the copy.
/// Returns its schema.
///
/// # Errors
/// The database cannot be read, the copy cannot be written, or SQLite finds it damaged.
pub fn write(
    database: &Path,
    target: &Path,
    secrets: &Secrets,
    migrations: &Migrations,
) -> Result<Schema, OpenError> {
    if Schema::of(database, migrations)? == Schema::Blank {
        return Err(OpenError::Missing(database.display().to_string()));
    }
    copy(&mut Db::open(database)?, target)?;
    let mut copy = Db::open(target)?;
    add_secrets(&mut copy, secrets).map_err(OpenError::Copy)?;
    check_integrity(&mut copy)?;
    Schema::read(&mut copy, migrations)
}

pub(crate) fn copy(db: &mut Db, target: &Path) -> Result<(), OpenError> {
    let snapshot = diesel::sql_query("VACUUM INTO ?").bind::<Text, _>(target.to_string_lossy());
    snapshot.execute(db).map(drop).map_err(OpenError::Copy)
}

/// Turns a copy of a backup, or of a replica, back into a plain database. Returns the secrets that were in it.
///
/// # Errors
/// The file is neither, is damaged, or was written by a newer version.
pub fn unpack(copy: &Path, migrations: &Migrations) -> Result<Secrets, OpenError> {
    let mut db = Db::open(copy)?;
    check_integrity(&mut db)?;
    if !has_table(&mut db, "installation")? || Schema::read(&mut db, migrations)? == Schema::Blank {
        return Err(OpenError::NotBackup);
    }
    let secrets = if is_backup(&mut db)? { backup_secrets::table.load(&mut db)? } else { Vec::new() };
    db.batch_execute(
        "PRAGMA secure_delete = ON;
         DROP TABLE IF EXISTS backup_secrets;
         DROP TABLE IF EXISTS _litestream_seq;
         DROP TABLE IF EXISTS _litestream_lock;",
    )?;
    Ok(secrets)
}

/// Moves all that is in the write-ahead log into the database's own file, which can then be renamed alone.
///
/// # Errors
/// The disk fails, or another connection is in a transaction.
pub fn detach(database: &Path) -> Result<(), OpenError> {
    #[derive(QueryableByName)]
    struct Checkpoint {
        #[diesel(sql_type = diesel::sql_types::Bool)]
        busy: bool,
    }
    let Checkpoint { busy } = diesel::sql_query("PRAGMA wal_checkpoint(TRUNCATE)")
        .get_result(&mut Db::open(database)?)
        .map_err(OpenError::Copy)?;
    if busy { Err(OpenError::InUse) } else { Ok(()) }
}

pub(super) fn is_backup(db: &mut Db) -> QueryResult<bool> {
    has_table(db, "backup_secrets")
}

fn add_secrets(copy: &mut Db, secrets: &Secrets) -> QueryResult<()> {
    copy.transaction(|copy| {
        copy.batch_execute(
            "CREATE TABLE backup_secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT",
        )?;
        secrets.iter().try_for_each(|(name, value)| {
            let row = (backup_secrets::name.eq(name), backup_secrets::value.eq(value));
            diesel::insert_into(backup_secrets::table).values(row).execute(copy).map(drop)
        })
    })
}

fn check_integrity(db: &mut Db) -> Result<(), OpenError> {
    let verdict =
        diesel::select(sql::<Text>("* FROM pragma_integrity_check LIMIT 1")).get_result::<String>(db);
    match verdict.unwrap_or_else(|cause| cause.to_string()) {
        verdict if verdict == "ok" => Ok(()),
        fault => Err(OpenError::Damaged(fault)),
    }
}
