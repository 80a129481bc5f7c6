//! The data folder: the database, the lock that keeps a second server out, and the generated secrets.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use croupier_ledger::storage::files::{create_private_folder, private_file, sync_folder, write_whole};
use croupier_ledger::storage::{Mismatch, OpenError, find_mismatch};

pub const OPERATOR_ID_FILE: &str = "operator.id";
pub const OPERATOR_KEY_FILE: &str = "operator.key";
pub const TOKEN_KEY_FILE: &str = "token.key";
/// It exists from the first step of a restore to the last.
pub(crate) const RESTORE_FOLDER: &str = "restoring";
const LOCK_FILE: &str = "croupier.lock";
const BEST_COPY: &str = "the newest of the backups, a replica, or a rescued-<time>.db among the backups,";

pub fn database_path(data_dir: &Path) -> PathBuf {
    data_dir.join("croupier.db")
}

/// Whether there is no database, or an empty file in its place.
pub(crate) fn lacks_database(data_dir: &Path) -> bool {
    !database_path(data_dir).metadata().is_ok_and(|file| file.len() > 0)
}

/// A data folder that this process has to itself until the value is dropped.
pub struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    /// Creates the folder if need be, readable by its owner alone.
    ///
    /// # Errors
    /// The folder cannot be written, another server is using it, or it needs a restore.
    pub fn lock(path: &Path) -> anyhow::Result<Self> {
        let data_dir = DataDir::claim(path)?;
        let folder = path.display();
        ensure!(
            !path.join(RESTORE_FOLDER).exists(),
            "a restore into {folder} was interrupted; run `croupier restore` again"
        );
        let advice =
            |file: &str| format!("put it in place with `croupier restore --data-dir {folder} {file}`");
        match mismatch(data_dir.path()) {
            Ok(None) => {}
            Ok(Some(lost @ Mismatch::Lost)) => bail!(
                "{folder} {lost}. A new one would book old transfer ids again, so find {BEST_COPY} and {}",
                advice("FILE")
            ),
            Ok(Some(older @ Mismatch::Older)) => bail!(
                "{folder} {older}, which lacks play that was acknowledged. Find {BEST_COPY} and {}. Only if none is newer, \
                 name {} as FILE",
                advice("FILE"),
                database_path(path).display()
            ),
            Ok(Some(copy)) => bail!(
                "{folder} {copy}. Players may have seen its seeds and ids since, so {}",
                advice(&database_path(path).to_string_lossy())
            ),
            Err(cause @ OpenError::Query(_)) => {
                bail!("{cause}. If it is damaged, find a backup and {}", advice("FILE"))
            }
            Err(cause) => return Err(cause.into()),
        }
        if lacks_database(path) {
            // SQLite gives its journal files the permissions that the database has.
            private_file().open(database_path(path)).with_context(|| unusable(path))?;
        }
        Ok(data_dir)
    }

    /// Takes a folder that is empty, or on which no server would start, and gives it an empty [`RESTORE_FOLDER`].
    pub(crate) fn lock_for_restore(path: &Path) -> anyhow::Result<Self> {
        // Asked before the lock too, so that not even a lock file is left in somebody else's folder.
        if path.exists() {
            ensure_restorable(path)?;
        }
        let data_dir = DataDir::claim(path)?;
        ensure_restorable(path)?;
        let workshop = path.join(RESTORE_FOLDER);
        create_private_folder(&workshop)?;
        sync_folder(path)?;
        fs::read_dir(&workshop)?.try_for_each(|entry| fs::remove_file(entry?.path()))?;
        Ok(data_dir)
    }

    fn claim(path: &Path) -> anyhow::Result<Self> {
        create_private_folder(path).with_context(|| unusable(path))?;
        let lock = private_file().open(path.join(LOCK_FILE)).with_context(|| unusable(path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another Croupier is already using {}", path.display()),
            other => other.with_context(|| unusable(path))?,
        }
        Ok(DataDir { path: std::path::absolute(path)?, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text of the file `name`, which `generate` fills on first use.
    ///
    /// # Errors
    /// The file is empty, or cannot be read or written.
    pub fn secret(&self, name: &str, generate: impl FnOnce() -> String) -> anyhow::Result<String> {
        let secret = match read_secret(&self.path, name)? {
            Some(secret) => secret,
            None => write_secret(&self.path, name, generate())?,
        };
        let path = self.path.join(name);
        ensure!(!secret.is_empty(), "{} is empty; delete it to have a new one generated", path.display());
        Ok(secret)
    }
}

pub(crate) fn read_secret(data_dir: &Path, name: &str) -> anyhow::Result<Option<String>> {
    let path = data_dir.join(name);
    match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => Ok(Some(text.with_context(|| format!("cannot read {}", path.display()))?.trim().to_owned())),
    }
}

/// Replaces the file in one step, and returns the secret.
pub(crate) fn write_secret(data_dir: &Path, name: &str, secret: String) -> anyhow::Result<String> {
    let path = std::path::absolute(data_dir.join(name))?;
    write_whole(&path, &secret).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(secret)
}

/// Every start leaves the token key.
fn mismatch(folder: &Path) -> Result<Option<Mismatch>, OpenError> {
    find_mismatch(&std::path::absolute(database_path(folder))?, folder.join(TOKEN_KEY_FILE).exists())
}

fn ensure_restorable(folder: &Path) -> anyhow::Result<()> {
    if folder.join(RESTORE_FOLDER).is_dir()
        || matches!(mismatch(folder), Ok(Some(_)) | Err(OpenError::Query(_)))
    {
        return Ok(());
    }
    ensure!(
        lacks_database(folder),
        "{} is not empty: it holds its own database; move the folder aside, or name another",
        folder.display()
    );
    for entry in fs::read_dir(folder).with_context(|| unusable(folder))? {
        let name = entry?.file_name();
        ensure!(
            name == LOCK_FILE || name == "lost+found",
            "{} is not empty: it holds {}",
            folder.display(),
            name.display()
        );
    }
    Ok(())
}

fn unusable(path: &Path) -> String {
    format!("cannot use the data folder {}", path.display())
}
