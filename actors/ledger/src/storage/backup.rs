//! A backup is one SQLite file: a copy of the database, and a table of what lay beside it. That table also marks the
//! file, so that no server plays on from it without a restore.

use std::fs::File;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sqlite::ProgressDecision;

use super::files::disk_space;
use super::migrations::has_table;
use super::{Db, Migrations, OpenError, Schema};
use crate::sql;

/// How long the copy runs between two syncs. It is longer where they are slow, or they would take nearly all the time.
const SHORTEST_PIECE: Duration = Duration::from_millis(2);
const LONGEST_PIECE: Duration = Duration::from_millis(20);
const LONGEST_REST: Duration = Duration::from_millis(10);
/// Of SQLite's virtual machine, which takes a few for each row.
const STEPS_BETWEEN_LOOKS: NonZeroU32 = NonZeroU32::new(1000).unwrap();
const LARGEST_RESERVE_BYTES: u64 = 2 << 30;

/// The names and texts of files in the data folder.
pub type Secrets = Vec<(String, String)>;

/// What backups leave free of a disk of this size.
pub fn reserve(disk_bytes: u64) -> u64 {
    (disk_bytes / 10).min(LARGEST_RESERVE_BYTES)
}

/// Writes one snapshot of a database, which may be in use, to the empty file `target`, and checks the copy.
/// Returns its schema.
///
/// # Errors
/// The database cannot be read, its disk is filling up, the copy cannot be written, or SQLite finds it damaged.
pub fn write(
    database: &Path,
    target: &Path,
    secrets: &Secrets,
    migrations: &Migrations,
) -> Result<Schema, OpenError> {
    match Schema::of(database, migrations)? {
        Schema::Blank => return Err(OpenError::Missing(database.display().to_string())),
        // Nobody can play until it is migrated, and that waits for this copy.
        Schema::Older { .. } => copy(&mut Db::open(database)?, target)?,
        Schema::Current => copy_gently(database, target)?,
    }
    let mut copy = Db::open(target)?;
    add_secrets(&mut copy, secrets).map_err(OpenError::Copy)?;
    check_integrity(&mut copy)?;
    Schema::read(&mut copy, migrations)
}

/// Syncs the copy in small pieces, and rests after each for as long as it took. The wallet's commits would otherwise
/// queue for the disk behind it. A longer rest would keep the snapshot open, and the log growing, for longer.
fn copy_gently(database: &Path, target: &Path) -> Result<(), OpenError> {
    let (mut db, check_room) = (Db::open(database)?, room_check(database));
    let (file, (failed, failure)) = (File::options().write(true).open(target)?, mpsc::sync_channel(1));
    let (mut began, mut piece) = (Instant::now(), SHORTEST_PIECE);
    db.connection.on_progress(STEPS_BETWEEN_LOOKS, move || {
        if began.elapsed() >= piece {
            let syncing = Instant::now();
            if let Err(cause) = check_room().and_then(|()| Ok(file.sync_data()?)) {
                _ = failed.try_send(cause);
                return ProgressDecision::Interrupt;
            }
            piece = (syncing.elapsed() / 2).clamp(SHORTEST_PIECE, LONGEST_PIECE);
            std::thread::sleep(began.elapsed().min(LONGEST_REST));
            began = Instant::now();
        }
        ProgressDecision::Continue
    });
    copy(&mut db, target).map_err(|cause| failure.try_recv().unwrap_or(cause))
}

/// The log cannot start over while a snapshot is open, and how far it will grow is not known beforehand. So a backup
/// gives up when the database's disk is down to half its reserve, or to half the room it had if that was less.
fn room_check(database: &Path) -> impl Fn() -> Result<(), OpenError> + use<> {
    let least = disk_space(database).map_or(0, |(free, size)| reserve(size).min(free) / 2);
    let database = database.to_owned();
    move || match disk_space(&database) {
        Some((free, _)) if free < least => Err(OpenError::FillingUp(least.div_ceil(1 << 20))),
        _ => Ok(()),
    }
}

pub(crate) fn copy(db: &mut Db, target: &Path) -> Result<(), OpenError> {
    sql!("VACUUM INTO ?", &*target.to_string_lossy()).execute(db).map(drop).map_err(OpenError::Copy)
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
    let stored = sql!("SELECT name, value FROM backup_secrets");
    let secrets = if is_backup(&mut db)? { stored.load(&mut db)? } else { Vec::new() };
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
    let checkpoint = sql!("PRAGMA wal_checkpoint(TRUNCATE)");
    let busy = checkpoint.get_result(&mut Db::open(database)?).map_err(OpenError::Copy)?;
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
            sql!("INSERT INTO backup_secrets VALUES (?, ?)", name, value).execute(copy).map(drop)
        })
    })
}

fn check_integrity(db: &mut Db) -> Result<(), OpenError> {
    let verdict = sql!("SELECT * FROM pragma_integrity_check LIMIT 1").get_result::<String>(db);
    match verdict.unwrap_or_else(|cause| cause.to_string()) {
        verdict if verdict == "ok" => Ok(()),
        fault => Err(OpenError::Damaged(fault)),
    }
}
