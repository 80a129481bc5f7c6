//! The data folder: the database, the lock that keeps a second server out, and the generated secrets.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

pub const OPERATOR_ID_FILE: &str = "operator.id";
pub const OPERATOR_KEY_FILE: &str = "operator.key";
pub const TOKEN_KEY_FILE: &str = "token.key";

pub fn database_path(data_dir: &Path) -> PathBuf {
    data_dir.join("croupier.db")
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
    /// The folder cannot be written, or another server is using it.
    pub fn lock(path: &Path) -> anyhow::Result<Self> {
        let unusable = || format!("cannot use the data folder {}", path.display());
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(path).with_context(unusable)?;
        let lock = private_file().open(path.join("croupier.lock")).with_context(unusable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another Croupier is already using {}", path.display()),
            other => other.with_context(unusable)?,
        }
        // SQLite gives its journal files the permissions that the database has.
        private_file().open(database_path(path)).with_context(unusable)?;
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
        let path = self.path.join(name);
        let secret = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let secret = generate();
                self.write_whole(&path, &secret)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                secret
            }
            other => other.with_context(|| format!("cannot read {}", path.display()))?.trim().to_owned(),
        };
        ensure!(!secret.is_empty(), "{} is empty; delete it to have a new one generated", path.display());
        Ok(secret)
    }

    /// A crash leaves the whole file or none.
    fn write_whole(&self, path: &Path, text: &str) -> std::io::Result<()> {
        let draft = path.with_added_extension("new");
        let mut file = private_file().truncate(true).open(&draft)?;
        writeln!(file, "{text}")?;
        file.sync_all()?;
        fs::rename(draft, path)?;
        #[cfg(unix)]
        File::open(&self.path)?.sync_all()?;
        Ok(())
    }
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
