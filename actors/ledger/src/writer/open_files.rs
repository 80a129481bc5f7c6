//! The files that the wallet writes to. SQLite goes on committing to one that has been deleted or replaced, and all
//! of that would be gone at the next start.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use croupier_rules::time::Timestamp;

use super::halt::halt;
use crate::storage::files::{companion, create_private_folder, identify, private_file, sync_folder};
use crate::storage::{Db, OpenError, Stamp, backup};

pub(super) struct OpenFiles {
    database: PathBuf,
    /// The database comes first.
    opened: Vec<(PathBuf, (u64, u64))>,
    /// We never shorten the database, so whoever does has written over it.
    database_bytes: u64,
    stamp: Stamp,
    stamp_file: File,
}

impl OpenFiles {
    pub fn new(db: &mut Db, database: &Path) -> Result<Self, OpenError> {
        let stamp = Stamp::of(db)?;
        let (stamp_file, target) = (stamp.put_beside(database)?, database.canonicalize()?);
        let mut opened = Vec::new();
        for path in [
            database.to_owned(),
            companion(&target, "-wal"),
            companion(&target, "-shm"),
            Stamp::path(database),
        ] {
            let (file, _) = identify(&path)?;
            opened.push((path, file));
        }
        Ok(OpenFiles { database: database.to_owned(), opened, database_bytes: 0, stamp, stamp_file })
    }

    pub fn database(&self) -> &Path {
        &self.database
    }

    /// As the database counts them.
    pub fn commits(&self) -> i64 {
        self.stamp.commits
    }

    pub fn stamp(&mut self, commits: i64, checkpointed: i64) {
        (self.stamp.commits, self.stamp.checkpointed) = (commits, checkpointed);
        _ = self.stamp.update(&mut self.stamp_file);
    }

    /// Returns only if the files are still the ones that were opened. Otherwise it first saves into `rescue_folder`
    /// what `db` can still read.
    pub fn check(&mut self, db: &mut Db, rescue_folder: &Path, now: Timestamp) {
        let Some(lost) = self.find_lost() else { return };
        let path = rescue_folder.join(format!("rescued-{}.db", now.0));
        let outcome = match self.rescue(db, rescue_folder, &path) {
            Ok(()) => format!("All that was acknowledged is saved in {path:?}, for `croupier restore`"),
            Err(cause) => {
                _ = fs::remove_file(&path);
                format!("It could not be saved ({cause}), so put a backup in place with `croupier restore`")
            }
        };
        halt(&format!("{lost:?} was deleted, moved or replaced under the running server. {outcome}"))
    }

    fn find_lost(&mut self) -> Option<PathBuf> {
        for (path, opened) in &self.opened {
            let is_lost = match identify(path) {
                Ok((found, _)) if found != *opened => true,
                Ok((_, bytes)) => {
                    *path == self.database && bytes < std::mem::replace(&mut self.database_bytes, bytes)
                }
                Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
            };
            if is_lost {
                return Some(path.clone());
            }
        }
        None
    }

    fn rescue(&self, db: &mut Db, folder: &Path, path: &Path) -> Result<(), OpenError> {
        // If the whole folder is gone, this keeps the next start from opening a new casino in its place.
        let stamped = self.database.parent().map_or(Ok(()), create_private_folder);
        _ = stamped.and_then(|()| self.stamp.put_beside(&self.database));
        create_private_folder(folder)?;
        let file = private_file().open(path)?;
        backup::copy(db, path)?;
        file.sync_all()?;
        Ok(sync_folder(folder)?)
    }
}
