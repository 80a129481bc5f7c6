//! The data folder: the database, the lock that keeps a second server out, and the generated secrets.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

pub const OPERATOR_ID_FILE: &str = "operator.id";
pub const OPERATOR_KEY_FILE: &str = "operator.key";
pub const TOKEN_KEY_FILE: &str = "token.key";
/// What a backup holds besides the database.
pub(crate) const SECRET_FILES: [&str; 3] = [OPERATOR_ID_FILE, OPERATOR_KEY_FILE, TOKEN_KEY_FILE];
/// It exists from the first step of a restore to the last.
pub(crate) const RESTORE_FOLDER: &str = "restoring";
const LOCK_FILE: &str = "croupier.lock";
const DRAFT_EXTENSION: &str = "new";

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
    /// The folder cannot be written, another server is using it, or a restore into it was interrupted.
    pub fn lock(path: &Path) -> anyhow::Result<Self> {
        let data_dir = DataDir::claim(path)?;
        ensure!(
            !path.join(RESTORE_FOLDER).exists(),
            "a restore into {} was interrupted; run `croupier restore` again",
            path.display()
        );
        // SQLite gives its journal files the permissions that the database has.
        private_file().open(database_path(path)).with_context(|| unusable(path))?;
        Ok(data_dir)
    }

    /// Takes a folder that is empty, or holds only an interrupted restore, and gives it an empty [`RESTORE_FOLDER`].
    pub(crate) fn lock_for_restore(path: &Path) -> anyhow::Result<Self> {
        // Asked before the lock too, so that not even a lock file is left in somebody else's folder.
        if path.exists() {
            leftovers_of_restore(path)?;
        }
        let data_dir = DataDir::claim(path)?;
        let (workshop, leftovers) = (path.join(RESTORE_FOLDER), leftovers_of_restore(path)?);
        create_private_folder(&workshop)?;
        sync_folder(path)?;
        leftovers.into_iter().try_for_each(fs::remove_file)?;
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
        let draft = path.with_added_extension(DRAFT_EXTENSION);
        let mut file = private_file().truncate(true).open(&draft)?;
        writeln!(file, "{text}")?;
        file.sync_all()?;
        fs::rename(draft, path)?;
        sync_folder(&self.path)
    }
}

/// The names and texts of the secrets that have been generated in a folder.
pub(crate) fn secrets(data_dir: &Path) -> anyhow::Result<Vec<(String, String)>> {
    let mut secrets = Vec::new();
    for name in SECRET_FILES {
        let path = data_dir.join(name);
        match fs::read_to_string(&path) {
            Ok(text) => secrets.push((name.to_owned(), text.trim().to_owned())),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }
    Ok(secrets)
}

/// The files that an interrupted restore had put in place. Any other is an error.
fn leftovers_of_restore(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let secrets = SECRET_FILES.map(|name| folder.join(name));
    let drafts = secrets.iter().map(|secret| secret.with_added_extension(DRAFT_EXTENSION));
    let placed: Vec<_> = drafts.chain(secrets.clone()).chain([database_path(folder)]).collect();
    let (was_interrupted, mut leftovers) = (folder.join(RESTORE_FOLDER).is_dir(), Vec::new());
    for entry in fs::read_dir(folder).with_context(|| unusable(folder))? {
        let entry = entry?;
        if was_interrupted && placed.contains(&entry.path()) {
            leftovers.push(entry.path());
        } else if ![LOCK_FILE, RESTORE_FOLDER, "lost+found"].iter().any(|name| entry.file_name() == *name) {
            bail!("{} is not empty: it holds {}", folder.display(), entry.file_name().display());
        }
    }
    Ok(leftovers)
}

fn unusable(path: &Path) -> String {
    format!("cannot use the data folder {}", path.display())
}

/// Makes a new name in the folder survive a power cut.
pub(crate) fn sync_folder(path: &Path) -> std::io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

pub(crate) fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}

pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
