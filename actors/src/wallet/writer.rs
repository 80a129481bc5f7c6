//! Group commit: run a batch of jobs in one transaction, sync once, and only then answer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use diesel::connection::SimpleConnection;
use diesel::prelude::*;

use super::balances::Balances;
use super::callbacks::Doorbell;
use super::job::Job;
use super::tx::Effects;
use super::{Tx, WalletError, checkpoint};
use crate::runtime::{Clock, Histogram};
use crate::storage::{cached, corrupt};

/// `EX_IOERR`
const HALT_EXIT_CODE: i32 = 74;
/// A disk with less room counts as full. One with a few pages left would store a safe Mines step and refuse
/// a losing one, which writes more, and so would tell the player where the mines are.
const LEAST_FREE_BYTES: u64 = 256 * 1024;

#[derive(Default)]
pub struct WriterStats {
    /// Jobs handed in and not yet answered.
    pub queued: AtomicU64,
    pub commits: AtomicU64,
    pub failed_commits: AtomicU64,
    pub batch_size: Histogram,
    pub commit_micros: Histogram,
    failing: AtomicBool,
}

impl WriterStats {
    /// Whether the last batch that tried to write failed.
    pub fn is_failing(&self) -> bool {
        self.failing.load(Relaxed)
    }
}

/// Ends the process. A restart recovers from the disk, whereas a server without its wallet would be alive but deaf.
pub(super) fn halt(reason: &str) -> ! {
    tracing::error!("stopping: {reason}");
    std::process::exit(HALT_EXIT_CODE)
}

pub(super) struct Writer {
    pub db: SqliteConnection,
    pub path: PathBuf,
    pub clock: Arc<dyn Clock>,
    pub balances: Balances,
    pub doorbell: Arc<Doorbell>,
    pub stats: Arc<WriterStats>,
}

impl Writer {
    /// Commits the batch and answers its jobs, leaving it empty.
    pub fn write(&mut self, batch: &mut Vec<Box<dyn Job>>) {
        let began = Instant::now();
        let work = || self.commit(batch).map(|effects| effects.publish(&self.balances, &self.doorbell));
        let outcome =
            catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| halt("the wallet's writer failed"));
        self.stats.commit_micros.record_micros(began.elapsed());
        self.stats.batch_size.record(batch.len() as u64);
        self.stats.queued.fetch_sub(batch.len() as u64, Relaxed);
        batch.drain(..).for_each(|job| job.reply(&outcome));
        if outcome.is_ok() {
            checkpoint::after_commit(&mut self.db, self.stats.commits.load(Relaxed));
        }
    }

    fn commit(&mut self, batch: &mut [Box<dyn Job>]) -> Result<Effects, WalletError> {
        // A batch that only reads succeeds on a full disk too, and so says nothing of health.
        let changes_before = self.stats.is_failing().then(|| self.total_changes());
        match self.run_batch(batch) {
            Ok(effects) => {
                self.stats.commits.fetch_add(1, Relaxed);
                if changes_before.is_some_and(|before| self.total_changes() > before) {
                    self.stats.failing.store(false, Relaxed);
                }
                Ok(effects)
            }
            Err(cause) => {
                self.roll_back();
                self.stats.failed_commits.fetch_add(1, Relaxed);
                self.stats.failing.store(true, Relaxed);
                if cause.to_string().contains("database is locked") {
                    tracing::warn!("another process holds the database's write lock");
                    return Err(WalletError::Busy);
                }
                Err(cause.into())
            }
        }
    }

    fn run_batch(&mut self, batch: &mut [Box<dyn Job>]) -> QueryResult<Effects> {
        let changes_on_a_full_disk = self.is_disk_full().then(|| self.total_changes());
        cached!("BEGIN IMMEDIATE").execute(&mut self.db)?;
        let mut tx = Tx::new(&mut self.db, self.clock.now());
        for job in batch {
            let mark = tx.mark();
            cached!("SAVEPOINT job").execute(tx.db())?;
            if !job.run(&mut tx) {
                // This fails, and the batch with it, if the job's error made SQLite drop the whole transaction.
                cached!("ROLLBACK TO job").execute(tx.db())?;
                tx.forget_since(mark);
            }
            cached!("RELEASE job").execute(tx.db())?;
        }
        let effects = tx.finish()?;
        if changes_on_a_full_disk.is_some_and(|before| self.total_changes() != before) {
            return Err(corrupt(format!("the disk is full: it has less than {LEAST_FREE_BYTES} bytes free")));
        }
        cached!("COMMIT").execute(&mut self.db).inspect_err(|cause| {
            // These two strike before the commit's last write. After any other failure, such as a sync's, the
            // commit may or may not be on the disk, so neither answer would be honest.
            let text = cause.to_string();
            if !text.contains("disk is full") && !text.contains("constraint failed") {
                halt(&format!("cannot tell whether a commit reached the disk: {cause}"));
            }
        })?;
        Ok(effects)
    }

    /// A file system that reports no size is taken to have room.
    fn is_disk_full(&self) -> bool {
        fs4::statvfs(&self.path)
            .is_ok_and(|disk| disk.total_space() > 0 && disk.available_space() < LEAST_FREE_BYTES)
    }

    fn roll_back(&mut self) {
        if let Err(cause) = self.db.batch_execute("ROLLBACK")
            && !cause.to_string().contains("no transaction is active")
        {
            halt(&format!("cannot roll back a failed batch: {cause}"));
        }
    }

    fn total_changes(&mut self) -> Option<i64> {
        cached!("SELECT total_changes()")
            .returning::<diesel::sql_types::BigInt>()
            .get_result(&mut self.db)
            .ok()
    }
}
