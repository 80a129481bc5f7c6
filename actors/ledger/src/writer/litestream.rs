//! Keeps a Litestream replica sound, whatever its settings.
//!
//! Litestream copies the log, and then checkpoints without the write lock. If we commit between the two, and the log
//! then starts over, those pages never reach the replica and nobody notices. So each commit is made under a *pin*: a
//! read transaction of our own, past which no checkpoint can go. Litestream counts its checkpoints in a table. Once
//! that count moves, its next checkpoint comes after a copy of all that we have committed, and the pin can go.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use diesel::connection::SimpleConnection;
use diesel::prelude::*;

use crate::cached;
use crate::storage::{self, Db, corrupt, has_table};

/// One that is running checkpoints every second, once the log has 1,000 pages.
const SILENT_AFTER: Duration = Duration::from_secs(3);
const LOOK_EVERY: Duration = Duration::from_millis(2);

pub(super) struct Litestream {
    database: PathBuf,
    /// It changes when another connection commits.
    data_version: Option<i64>,
    attached: Option<Attached>,
}

struct Attached {
    checkpoints: i64,
    heard_at: Instant,
    pin: Db,
    is_pinned: bool,
}

impl Litestream {
    pub fn new(database: &Path) -> Self {
        Litestream { database: database.to_owned(), data_version: None, attached: None }
    }

    /// Whether it has ever been run on this database, as of the last look.
    pub fn is_attached(&self) -> bool {
        self.attached.is_some()
    }

    pub fn is_pinned(&self) -> bool {
        self.attached.as_ref().is_some_and(|attached| attached.is_pinned)
    }

    /// Whether it seems to be running, and so makes the checkpoints.
    pub fn is_checkpointing(&self) -> bool {
        self.attached.as_ref().is_some_and(|attached| attached.heard_at.elapsed() < SILENT_AFTER)
    }

    /// Returns whether it has checkpointed since the last look, and if so lets go of the pin.
    pub fn look(&mut self, db: &mut Db) -> QueryResult<bool> {
        let data_version = Some(cached!("PRAGMA data_version").get_result(db)?);
        if data_version == self.data_version {
            return Ok(false);
        }
        let count = cached!("SELECT coalesce(max(seq), 0) FROM _litestream_seq");
        let count = has_table(db, "_litestream_seq")?.then(|| count.get_result::<i64>(db)).transpose()?;
        let mut has_checkpointed = false;
        match (count, &mut self.attached) {
            (None, _) => self.attached = None,
            (Some(checkpoints), None) => {
                let pin = storage::open_to_inspect(&self.database).map_err(corrupt)?;
                self.attached =
                    Some(Attached { checkpoints, heard_at: Instant::now(), pin, is_pinned: false });
                tracing::info!("Litestream has been attached; it makes the checkpoints while it runs");
            }
            (Some(count), Some(attached)) if count != attached.checkpoints => {
                (attached.checkpoints, attached.heard_at, has_checkpointed) = (count, Instant::now(), true);
                self.unpin()?;
            }
            (Some(_), Some(_)) => {}
        }
        self.data_version = data_version;
        Ok(has_checkpointed)
    }

    /// Blocks until its next checkpoint, or for `patience`.
    pub fn await_checkpoint(&mut self, db: &mut Db, patience: Duration) -> QueryResult<()> {
        let began = Instant::now();
        while !self.look(db)? && began.elapsed() < patience {
            std::thread::sleep(LOOK_EVERY);
        }
        Ok(())
    }

    pub fn pin(&mut self) -> QueryResult<()> {
        if let Some(attached) = self.attached.as_mut().filter(|attached| !attached.is_pinned) {
            let pinned = attached.pin.batch_execute("BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1;");
            pinned.inspect_err(|_| _ = attached.pin.batch_execute("ROLLBACK"))?;
            attached.is_pinned = true;
        }
        Ok(())
    }

    pub fn unpin(&mut self) -> QueryResult<()> {
        if let Some(attached) = self.attached.as_mut().filter(|attached| attached.is_pinned) {
            attached.pin.batch_execute("ROLLBACK")?;
            attached.is_pinned = false;
        }
        Ok(())
    }
}
