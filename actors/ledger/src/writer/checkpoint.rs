//! Keeps SQLite's log short, between batches. SQLite would checkpoint inside a commit, and would keep a failure to
//! itself. While [Litestream](super::litestream) runs it makes the checkpoints, and we only make room for them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool};
use libsqlite3_sys::ErrorCode;

use super::halt::halt;
use super::litestream::Litestream;
use crate::storage::files::companion;
use crate::storage::{Db, WAIT_FOR_LOCKS};
use crate::{cached, sql};

/// After a checkpoint the log starts over, and syncing blocks that a file already has takes half as long as
/// syncing new ones. So small commits do not wait for the log to grow long.
const MOST_COMMITS: i64 = 512;
/// A long log saves writing the same pages again and again.
const MOST_PAGES: i64 = 16_000;
const COMMITS_BETWEEN_LOOKS: i64 = 8;
/// The log's file is cut back to this when it starts over, and to nothing above the next when the wallet is idle.
const BUSY_FILE_BYTES: u64 = 64 << 20;
const IDLE_FILE_BYTES: u64 = 16 << 20;
/// How long play may wait for readers to move on, so that a long log can start over.
const READERS_WAIT: Duration = Duration::from_millis(250);
/// Under Litestream the log starts over only if play waits for its next checkpoint, so that is rarer.
const MOST_REPLICATED_PAGES: i64 = 64_000;
/// It checkpoints each second by default. One that is set to be slower gets longer as the log grows.
const LITESTREAM_WAIT: Duration = Duration::from_millis(1500);
/// A wait this long for the write lock may be Litestream insisting on a checkpoint that our pin blocks.
const LONG_LOCK_WAIT: Duration = Duration::from_millis(500);

/// Whether something kept the checkpoint from finishing, the pages in the log, and how many of them are copied.
type Progress = (Bool, BigInt, BigInt);

pub(super) struct Checkpoints {
    log: PathBuf,
    litestream: Litestream,
    /// The file's limit that is in force.
    file_bytes: Option<u64>,
    /// The log's length at the last look.
    pages: i64,
    /// Its length when play last waited for it in vain.
    stuck_at: i64,
    litestream_insists: bool,
    /// The database's count of its commits: now, at the last look, and as far as its own file is known to have them.
    commits: i64,
    commits_at_look: i64,
    checkpointed: i64,
}

impl Checkpoints {
    pub fn new(db: &mut Db, database: &Path) -> QueryResult<Self> {
        let mut checkpoints = Checkpoints {
            log: companion(database, "-wal"),
            litestream: Litestream::new(database),
            file_bytes: None,
            pages: 0,
            stuck_at: 0,
            litestream_insists: false,
            commits: 0,
            commits_at_look: 0,
            checkpointed: 0,
        };
        checkpoints.look(db)?;
        if checkpoints.litestream.is_attached() {
            // A Litestream that starts after us then takes a new snapshot, whatever it missed as we last ended.
            checkpoints.checkpoint(db, "TRUNCATE", Duration::ZERO);
            checkpoints.litestream.pin()?;
        }
        Ok(checkpoints)
    }

    /// Begins a write transaction.
    pub fn begin(&mut self, db: &mut Db) -> QueryResult<()> {
        let began = Instant::now();
        db.batch_execute("BEGIN IMMEDIATE")?;
        self.look(db)?;
        self.litestream_insists |= self.litestream.is_attached() && began.elapsed() >= LONG_LOCK_WAIT;
        if self.litestream.is_checkpointing()
            && !self.litestream.is_pinned()
            && (std::mem::take(&mut self.litestream_insists) || self.is_longer_than(MOST_REPLICATED_PAGES))
        {
            db.batch_execute("ROLLBACK")?;
            let patience = LITESTREAM_WAIT * (self.pages / MOST_REPLICATED_PAGES).clamp(1, 10) as u32;
            self.litestream.await_checkpoint(db, patience)?;
            self.measure(db);
            self.stuck_at = self.pages;
            db.batch_execute("BEGIN IMMEDIATE")?;
            self.look(db)?;
        }
        self.litestream.pin()
    }

    pub fn checkpointed(&self) -> i64 {
        self.checkpointed
    }

    pub fn after_start(&mut self, db: &mut Db, commits: i64) {
        self.commits = commits;
        self.measure(db);
    }

    pub fn after_commit(&mut self, db: &mut Db, commits: i64) {
        self.commits = commits;
        if commits % COMMITS_BETWEEN_LOOKS != 0 {
            return;
        }
        self.measure(db);
        if self.litestream.is_checkpointing() {
            return;
        }
        if self.is_longer_than(MOST_PAGES) {
            let has_started_over = self.checkpoint(db, "RESTART", READERS_WAIT);
            self.stuck_at = if has_started_over { 0 } else { self.pages };
            if !has_started_over && self.pages >= MOST_REPLICATED_PAGES {
                tracing::warn!(pages = self.pages, "a reader keeps the database's log from starting over");
            }
        } else if commits % MOST_COMMITS == 0 && (!self.litestream.is_attached() || self.pages >= MOST_PAGES)
        {
            self.checkpoint(db, "PASSIVE", Duration::ZERO);
        }
    }

    /// Gives the log's space back.
    pub fn when_idle(&mut self, db: &mut Db) {
        _ = self.look(db);
        self.measure(db);
        let is_large = match self.litestream.is_attached() {
            true => self.pages >= MOST_PAGES && !self.litestream.is_checkpointing(),
            false => self.log.metadata().is_ok_and(|log| log.len() > IDLE_FILE_BYTES),
        };
        if is_large {
            self.checkpoint(db, "TRUNCATE", Duration::ZERO);
        }
    }

    /// The pin ends with the process, so it must outlast a checkpoint that Litestream has begun.
    pub fn before_closing(&mut self, db: &mut Db) {
        if self.litestream.is_pinned() {
            _ = self.litestream.await_checkpoint(db, Duration::from_secs(1));
        }
    }

    fn look(&mut self, db: &mut Db) -> QueryResult<()> {
        self.litestream.look(db)?;
        // If a stopped Litestream comes back and finds its last page still in the file, it goes on as though it had
        // missed nothing.
        let file_bytes = if self.litestream.is_attached() { 0 } else { BUSY_FILE_BYTES };
        if self.file_bytes != Some(file_bytes) {
            db.batch_execute(&format!("PRAGMA journal_size_limit = {file_bytes}"))?;
            self.file_bytes = Some(file_bytes);
        }
        Ok(())
    }

    fn measure(&mut self, db: &mut Db) {
        let progress = cached!("PRAGMA wal_checkpoint(NOOP)").returning::<Progress>().get_result(db);
        if let Ok((_, pages @ 0.., copied)) = progress as QueryResult<(bool, i64, i64)> {
            if copied == pages {
                self.checkpointed = self.commits;
            } else if pages < self.pages {
                self.checkpointed = self.checkpointed.max(self.commits_at_look);
            }
            (self.pages, self.commits_at_look) = (pages, self.commits);
            self.stuck_at = if pages < self.stuck_at { 0 } else { self.stuck_at };
        }
    }

    /// After a wait in vain the log must grow by half, so that a reader that never ends costs play little.
    fn is_longer_than(&self, most_pages: i64) -> bool {
        self.pages >= most_pages.max(self.stuck_at + self.stuck_at / 2)
    }

    /// Returns whether the log can now start over.
    fn checkpoint(&mut self, db: &mut Db, mode: &str, patience: Duration) -> bool {
        let began = Instant::now();
        // Many short waits, since SQLite would go on waiting for a reader's lock after that reader has caught up.
        let mut attempt = || {
            self.litestream.unpin()?;
            db.batch_execute("PRAGMA busy_timeout = 5")?;
            loop {
                let (busy, log, checkpointed): (bool, i64, i64) =
                    sql!(&format!("PRAGMA wal_checkpoint({mode})")).returning::<Progress>().get_result(db)?;
                if !busy || began.elapsed() >= patience {
                    return QueryResult::Ok(!busy && log == checkpointed);
                }
            }
        };
        let outcome = attempt();
        let is_harmless = matches!(db.aftermath().code, ErrorCode::DiskFull | ErrorCode::DatabaseBusy);
        self.measure(db);
        let restored = if matches!(outcome, Ok(true)) { Ok(()) } else { self.litestream.pin() };
        restored.and(db.batch_execute(WAIT_FOR_LOCKS)).and(outcome).unwrap_or_else(|cause| {
            if !is_harmless {
                // After a failed sync Linux may drop pages that SQLite counts as copied. A start copies them all again.
                halt(&format!("cannot copy the log into the database: {cause}"));
            }
            tracing::warn!("cannot copy the log into the database yet: {cause}");
            false
        })
    }
}
