//! Group commit: run a batch of jobs in one transaction, sync once, and only then answer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use libsqlite3_sys::ErrorCode;
use tokio::sync::Notify;

use super::AccountsOwed;
use super::checkpoint::Checkpoints;
use super::halt::halt;
use super::job::Job;
use super::open_files::OpenFiles;
use crate::books::{Balances, Effects, Tx};
use crate::cached;
use crate::error::WalletError;
use crate::runtime::{Clock, Histogram};
use crate::storage::{self, Aftermath, Db, Migrations, OpenError, Rights, corrupt};

/// A disk with less room counts as full. One with a few pages left would store a safe move and refuse a
/// losing one, which writes more, and so would tell the player which is which.
const LEAST_FREE_BYTES: u64 = 256 * 1024;
/// After this many ticks without a write, SQLite's cache of up to 16 MiB is given back.
const TICKS_TO_REST: u32 = 20;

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

pub(super) struct BatchWriter {
    db: Db,
    checkpoints: Checkpoints,
    files: OpenFiles,
    clock: Arc<dyn Clock>,
    /// Whether a batch has come since the last [`Self::tick`].
    was_busy: bool,
    ticks_since_write: u32,
    /// The files are watched from when it is set.
    pub rescue_folder: Arc<OnceLock<PathBuf>>,
    pub balances: Balances,
    pub accounts_owed: Arc<AccountsOwed>,
    /// Notified by each commit that sets a stake aside.
    pub set_aside: Arc<Notify>,
    pub stats: Arc<WriterStats>,
}

impl BatchWriter {
    /// Opens and migrates the database.
    pub fn open(path: &Path, migrations: &Migrations, clock: Arc<dyn Clock>) -> Result<Self, OpenError> {
        let mut db = storage::open_for_writing(path, migrations)?;
        let mut checkpoints = Checkpoints::new(&mut db, path)?;
        migrations.run(&mut db)?;
        let files = OpenFiles::new(&mut db, path)?;
        checkpoints.after_start(&mut db, files.commits());
        Ok(BatchWriter {
            db,
            checkpoints,
            files,
            clock,
            was_busy: false,
            ticks_since_write: 0,
            rescue_folder: Arc::default(),
            balances: Balances::default(),
            accounts_owed: Arc::default(),
            set_aside: Arc::default(),
            stats: Arc::default(),
        })
    }

    /// Commits the batch and answers its jobs, leaving it empty.
    pub fn write(&mut self, batch: &mut Vec<Box<dyn Job>>) {
        let (began, commits_before) = (Instant::now(), self.files.commits());
        self.was_busy = true;
        self.check_files();
        let work = || {
            let effects = self.commit(batch)?;
            if effects.has_set_aside {
                self.set_aside.notify_one();
            }
            self.accounts_owed.add(effects.publish(&self.balances));
            Ok(())
        };
        let outcome =
            catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| halt("the wallet's writer failed"));
        self.stats.commit_micros.record_micros(began.elapsed());
        self.stats.batch_size.record(batch.len() as u64);
        self.stats.queued.fetch_sub(batch.len() as u64, Relaxed);
        batch.drain(..).for_each(|job| job.reply(&outcome));
        if self.files.commits() != commits_before {
            self.ticks_since_write = 0;
            self.checkpoints.after_commit(&mut self.db, self.files.commits());
        }
    }

    /// What must happen even when nobody plays.
    pub fn tick(&mut self) {
        self.check_files();
        if !std::mem::take(&mut self.was_busy) {
            self.checkpoints.when_idle(&mut self.db);
        }
        self.ticks_since_write = self.ticks_since_write.saturating_add(1);
        if self.ticks_since_write == TICKS_TO_REST {
            _ = self.db.batch_execute("PRAGMA shrink_memory");
        }
    }

    pub fn close(mut self) {
        self.check_files();
        self.checkpoints.before_closing(&mut self.db);
    }

    /// A batch that slips in between a deletion and this check is saved by the next.
    fn check_files(&mut self) {
        if let Some(folder) = self.rescue_folder.get() {
            self.files.check(&mut self.db, folder, self.clock.now());
        }
    }

    fn commit(&mut self, batch: &mut [Box<dyn Job>]) -> Result<Effects, WalletError> {
        match self.run_batch(batch) {
            Ok(effects) => {
                self.stats.commits.fetch_add(1, Relaxed);
                Ok(effects)
            }
            Err(cause) => {
                let Aftermath { code, is_in_transaction } = self.db.with(Rights::Ledger).aftermath();
                if is_in_transaction && let Err(cause) = self.db.batch_execute("ROLLBACK") {
                    halt(&format!("cannot roll back a failed batch: {cause}"));
                }
                self.stats.failed_commits.fetch_add(1, Relaxed);
                self.stats.failing.store(true, Relaxed);
                if code == ErrorCode::DatabaseBusy {
                    tracing::warn!("another process holds the database's write lock");
                    return Err(WalletError::Busy);
                }
                Err(cause.into())
            }
        }
    }

    fn run_batch(&mut self, batch: &mut [Box<dyn Job>]) -> QueryResult<Effects> {
        self.checkpoints.begin(&mut self.db)?;
        let changes_before = self.total_changes()?;
        let mut tx = Tx::new(&mut self.db, self.clock.now());
        for job in batch {
            tx.all_or_nothing(|tx| job.run(tx))?;
        }
        let effects = tx.finish()?;
        // A batch that only reads succeeds on a full disk too, and so says nothing of health.
        let commits = (self.total_changes()? != changes_before).then(|| self.files.commits() + 1);
        if let Some(commits) = commits {
            if self.is_disk_full() {
                return Err(corrupt(format!(
                    "the disk is full: it has less than {LEAST_FREE_BYTES} bytes free"
                )));
            }
            cached!("UPDATE installation SET commits = ?", commits).execute(&mut self.db)?;
        }
        cached!("COMMIT").execute(&mut self.db).inspect_err(|cause| {
            // These two strike before the commit's last write. After any other failure, such as a sync's, the
            // commit may or may not be on the disk, so neither answer would be honest.
            if !matches!(self.db.aftermath().code, ErrorCode::DiskFull | ErrorCode::ConstraintViolation) {
                halt(&format!("cannot tell whether a commit reached the disk: {cause}"));
            }
        })?;
        if let Some(commits) = commits {
            self.files.stamp(commits, self.checkpoints.checkpointed());
            self.stats.failing.store(false, Relaxed);
        }
        Ok(effects)
    }

    fn is_disk_full(&self) -> bool {
        storage::files::disk_space(self.files.database()).is_some_and(|(free, _)| free < LEAST_FREE_BYTES)
    }

    fn total_changes(&mut self) -> QueryResult<i64> {
        cached!("SELECT total_changes()").get_result(&mut self.db)
    }
}
