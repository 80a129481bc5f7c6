//! Copies SQLite's log into the database, after a batch has been answered. SQLite would do it inside a commit,
//! and would keep a failure to itself.

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::writer::halt;
use crate::storage::cached;

/// After a checkpoint the log starts over, and syncing blocks that a file already has takes half as long as
/// syncing new ones. So small commits do not wait for the log to grow long.
const MOST_COMMITS: u64 = 512;
/// A long log saves writing the same pages again and again.
const MOST_LOG_PAGES: i64 = 16_000;
const COMMITS_BETWEEN_LOOKS: u64 = 8;

/// Whether another checkpoint was running, the pages in the log, and how many of them are copied.
type Progress = (BigInt, BigInt, BigInt);

pub(super) fn after_commit(db: &mut SqliteConnection, commits: u64) {
    let is_due = commits.is_multiple_of(MOST_COMMITS)
        || commits.is_multiple_of(COMMITS_BETWEEN_LOOKS)
            && log_pages(db).is_ok_and(|pages| pages >= MOST_LOG_PAGES);
    if is_due && let Err(cause) = cached!("PRAGMA wal_checkpoint(PASSIVE)").execute(db) {
        let text = cause.to_string();
        if text.contains("disk is full") || text.contains("is locked") {
            tracing::warn!("cannot copy the log into the database yet: {cause}");
        } else {
            // After a failed sync Linux may drop pages that SQLite counts as copied. A start copies them all again.
            halt(&format!("cannot copy the log into the database: {cause}"));
        }
    }
}

fn log_pages(db: &mut SqliteConnection) -> QueryResult<i64> {
    let progress = cached!("PRAGMA wal_checkpoint(NOOP)").returning::<Progress>().get_result(db);
    progress.map(|(_, pages, _): (i64, i64, i64)| pages)
}
