//! Keeps SQLite's log short, between batches. SQLite would checkpoint inside a commit, and would keep a failure to
//! itself. While [Litestream](super::litestream) runs it makes the checkpoints, and we only make room for them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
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
/// The most that it is cut by at once while people play. Cutting 400 MiB took a quarter of a second.
const MOST_CUT_BYTES: u64 = 16 << 20;
/// How long play may wait for readers to move on, so that a long log can start over.
const READERS_WAIT: Duration = Duration::from_millis(250);
/// Under Litestream the log starts over only if play waits for its next checkpoint, so that is rarer.
const MOST_REPLICATED_PAGES: i64 = 64_000;
/// It checkpoints each second by default. One that is set to be slower gets longer as the log grows.
const LITESTREAM_WAIT: Duration = Duration::from_millis(1500);
/// A wait this long for the write lock may be Litestream insisting on a checkpoint that our pin blocks.
const LONG_LOCK_WAIT: Duration = Duration::from_millis(500);

/// Whether something kept the checkpoint from finishing, the pages in the log, and how many of them are copied.
type Progress = (bool, i64, i64);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    /// The log can start over.
    Copied,
    /// A reader still needs it.
    Held,
    Failed,
}

pub(super) struct Checkpoints {
    log: PathBuf,
    litestream: Litestream,
    /// The file's limit that is in force.
    file_bytes: Option<u64>,
    /// Its size at the last checkpoint.
    size: u64,
    /// The log's length at the last look, and how much of it was copied into the database.
    pages: i64,
    copied: i64,
    /// How far a reader let the last try at a long log copy.
    held_at: Option<i64>,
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
            size: 0,
            pages: 0,
            copied: 0,
            held_at: None,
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
        cached!("BEGIN IMMEDIATE").execute(db)?;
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
        let pages_before = self.pages;
        self.measure(db);
        if self.litestream.is_checkpointing() {
            return;
        }
        if self.is_longer_than(MOST_PAGES) {
            self.start_over(db);
        } else if commits % MOST_COMMITS == 0 && (!self.litestream.is_attached() || self.pages >= MOST_PAGES)
        {
            self.checkpoint(db, "PASSIVE", Duration::ZERO);
        }
        if self.pages / MOST_REPLICATED_PAGES > pages_before / MOST_REPLICATED_PAGES {
            tracing::warn!(pages = self.pages, "a reader keeps the database's log from starting over");
        }
    }

    /// Play waits only for readers that were seen to move on. A backup's would not, for as long as it copies.
    fn start_over(&mut self, db: &mut Db) {
        let held_before = self.held_at.take();
        let outcome = match self.checkpoint(db, "PASSIVE", Duration::ZERO) {
            Outcome::Held if held_before.is_none_or(|copied| copied == self.copied) => {
                self.held_at = Some(self.copied);
                return;
            }
            Outcome::Failed => Outcome::Failed,
            _ => self.checkpoint(db, "RESTART", READERS_WAIT),
        };
        self.stuck_at = if outcome == Outcome::Copied { 0 } else { self.pages };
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
        let file_bytes = if self.litestream.is_attached() {
            0
        } else {
            BUSY_FILE_BYTES.max(self.size.saturating_sub(MOST_CUT_BYTES))
        };
        if self.file_bytes != Some(file_bytes) {
            db.batch_execute(&format!("PRAGMA journal_size_limit = {file_bytes}"))?;
            self.file_bytes = Some(file_bytes);
        }
        Ok(())
    }

    fn measure(&mut self, db: &mut Db) {
        let progress = cached!("PRAGMA wal_checkpoint(NOOP)").get_result::<Progress>(db);
        if let Ok((_, pages @ 0.., copied)) = progress {
            if copied == pages {
                self.checkpointed = self.commits;
            } else if pages < self.pages {
                self.checkpointed = self.checkpointed.max(self.commits_at_look);
            }
            self.held_at = self.held_at.filter(|_| pages >= self.pages);
            (self.pages, self.copied, self.commits_at_look) = (pages, copied, self.commits);
            self.stuck_at = if pages < self.stuck_at { 0 } else { self.stuck_at };
        }
    }

    /// After a wait in vain the log must grow by half, so that a reader that never ends costs play little.
    fn is_longer_than(&self, most_pages: i64) -> bool {
        self.pages >= most_pages.max(self.stuck_at + self.stuck_at / 2)
    }

    fn checkpoint(&mut self, db: &mut Db, mode: &str, patience: Duration) -> Outcome {
        let began = Instant::now();
        // Many short waits, since SQLite would go on waiting for a reader's lock after that reader has caught up.
        let mut attempt = || {
            self.litestream.unpin()?;
            db.batch_execute("PRAGMA busy_timeout = 5")?;
            loop {
                let (busy, log, checkpointed): Progress =
                    sql!(&format!("PRAGMA wal_checkpoint({mode})")).get_result(db)?;
                if !busy || began.elapsed() >= patience {
                    let is_copied = !busy && log == checkpointed;
                    return QueryResult::Ok(if is_copied { Outcome::Copied } else { Outcome::Held });
                }
            }
        };
        let outcome = attempt();
        let is_harmless = matches!(db.aftermath().code, ErrorCode::DiskFull | ErrorCode::DatabaseBusy);
        self.measure(db);
        self.size = self.log.metadata().map_or(0, |log| log.len());
        let restored = if matches!(outcome, Ok(Outcome::Copied)) { Ok(()) } else { self.litestream.pin() };
        restored.and(db.batch_execute(WAIT_FOR_LOCKS)).and(outcome).unwrap_or_else(|cause| {
            if !is_harmless {
                // After a failed sync Linux may drop pages that SQLite counts as copied. A start copies them all again.
                halt(&format!("cannot copy the log into the database: {cause}"));
            }
            tracing::warn!("cannot copy the log into the database yet: {cause}");
            Outcome::Failed
        })
    }
}
