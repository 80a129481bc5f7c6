//! Backups as files: on demand, on a schedule and before a migration; and restoring one.

mod restore;
mod schedule;
mod series;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use croupier_actors::audit::Progress;
use croupier_actors::kit::Games;
use croupier_ledger::audit::Findings;
use croupier_ledger::storage::files::{create_private_folder, sync_folder};
use croupier_ledger::storage::{Schema, backup};
use tempfile::TempPath;

use crate::data_dir::{self, OPERATOR_ID_FILE};
use crate::settings::BackupSettings;

pub use restore::restore;
pub use schedule::{Schedule, Status};

/// A checked backup that does not have its name yet. Dropping it deletes it.
pub struct Draft {
    file: TempPath,
    /// `None` for a database that awaits a migration.
    pub audit: Option<Findings>,
}

impl Draft {
    /// Copies the data folder's database and operator id to a file in `folder` that only its owner can read, and
    /// audits it from `audited` on. The file's name begins with `prefix`.
    pub fn write(
        data: &Path,
        folder: &Path,
        prefix: &str,
        games: &Games,
        audited: &mut Progress,
    ) -> anyhow::Result<Draft> {
        let file = tempfile::Builder::new()
            .prefix(prefix)
            .suffix(".partial")
            .tempfile_in(folder)
            .with_context(|| format!("cannot write to {}", folder.display()))?
            .into_temp_path();
        let database = data_dir::database_path(&std::path::absolute(data)?);
        let id = data_dir::read_secret(data, OPERATOR_ID_FILE)?.map(|id| (OPERATOR_ID_FILE.to_owned(), id));
        let schema = backup::write(&database, &file, &id.into_iter().collect(), games.migrations())?;
        let audit = (schema == Schema::Current).then(|| audited.resume(&file, games)).transpose()?;
        Ok(Draft { file, audit })
    }

    pub fn differences(&self) -> u64 {
        self.audit.as_ref().map_or(0, |findings| findings.difference_count)
    }

    /// Puts it in place of whatever `path` was, in the folder that it was written to. A crash leaves one or the other.
    pub fn keep_as(self, path: &Path) -> anyhow::Result<()> {
        let folder = self.file.parent().map(Path::to_owned).unwrap_or_default();
        let keep = || {
            fs::File::options().write(true).open(&self.file)?.sync_all()?;
            self.file.persist(path)?;
            sync_folder(&folder)
        };
        keep().with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Begins the name of each draft that the server itself writes.
const SERVER_DRAFT: &str = "croupier-draft-";

/// A relative path is within the data folder, and an absolute one replaces it.
pub fn folder(data: &Path, settings: &BackupSettings) -> PathBuf {
    data.join(&settings.directory)
}

/// Creates the folder of the server's own backups, and clears it of drafts that a crash left.
fn prepare_folder(data: &Path, settings: &BackupSettings) -> anyhow::Result<PathBuf> {
    let folder = folder(data, settings);
    let prepare = || {
        create_private_folder(&folder)?;
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(SERVER_DRAFT) {
                fs::remove_file(entry.path())?;
            }
        }
        std::io::Result::Ok(())
    };
    prepare().with_context(|| format!("cannot use the backup folder {}", folder.display()))?;
    Ok(folder)
}

/// Backs up a database that is about to be migrated. The name is the migration's, so a server that fails and
/// starts again and again does not fill the disk.
pub fn before_migrating(data: &Path, settings: &BackupSettings, games: &Games) -> anyhow::Result<()> {
    let Schema::Older { next_migration } = Schema::of(&data_dir::database_path(data), games.migrations())?
    else {
        return Ok(());
    };
    let back_up = || {
        let folder = prepare_folder(data, settings)?;
        let path = folder.join(format!("before-migration-{next_migration}.db"));
        Draft::write(data, &folder, SERVER_DRAFT, games, &mut Progress::default())?.keep_as(&path)?;
        tracing::info!(file = ?path, "backed up the database before migrating it");
        anyhow::Ok(())
    };
    back_up().context(
        "the database needs a migration, and was left as it is because it could not be backed up first",
    )
}
