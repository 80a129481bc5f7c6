//! A restore is prepared in a folder of its own inside the data folder. While that exists no server will start,
//! and the database takes its real name only once it is safe to play on.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Context;
use croupier_actors::audit::Progress;
use croupier_actors::kit::Games;
use croupier_actors::restore::{self, Report};
use croupier_ledger::audit::Findings;
use croupier_ledger::runtime::Sources;
use croupier_ledger::storage::files::{companion, create_private_folder, private_file, sync_folder};
use croupier_ledger::storage::{STAMP_FILE, backup, has_foreign_log};

use crate::access::tokens;
use crate::data_dir::{self, DataDir, OPERATOR_ID_FILE, OPERATOR_KEY_FILE, TOKEN_KEY_FILE};

/// What belongs to a database that is being replaced. The last is Litestream's record of it.
const OF_THE_OLD_DATABASE: [&str; 4] =
    ["croupier.db-wal", "croupier.db-shm", "croupier.db", ".croupier.db-litestream"];

/// `accept` sees the audit of the restored database. If it fails, or anything else does, the folder stays as it was.
/// Also returns where the folder's earlier database went, if it had one.
pub fn restore(
    file: &Path,
    folder: &Path,
    games: &Games,
    accept: impl FnOnce(&Findings) -> anyhow::Result<()>,
) -> anyhow::Result<(Report, Option<PathBuf>)> {
    File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let data = DataDir::lock_for_restore(folder)?;
    let (folder, workshop) = (data.path(), data.path().join(data_dir::RESTORE_FOLDER));
    let draft = workshop.join("database");
    let prepare = || {
        copy_privately(file, &draft)?;
        // The latest commits of a killed server are in the log beside its database.
        if companion(file, "-wal").exists() && !has_foreign_log(file) {
            copy_privately(&companion(file, "-wal"), &companion(&draft, "-wal"))?;
        }
        let secrets = backup::unpack(&draft, games.migrations())?;
        let make_safe = restore::make_safe(&draft, games, Sources::system());
        let mut restored = actix::System::new().block_on(make_safe)?;
        let generated_id = secrets.into_iter().find(|(name, _)| name == OPERATOR_ID_FILE).map(|(_, id)| id);
        restored.backup.operator_id = restored.backup.operator_id.or(generated_id);
        accept(&Progress::default().resume(&draft, games)?)?;
        backup::detach(&draft)?;
        anyhow::Ok(restored)
    };
    let restored = prepare().inspect_err(|_| _ = fs::remove_dir_all(&workshop))?;
    fs::rename(workshop.join(STAMP_FILE), folder.join(STAMP_FILE))?;
    let replaced = set_aside(folder)?;
    if let Some(id) = restored.backup.operator_id.clone() {
        data_dir::write_secret(folder, OPERATOR_ID_FILE, id)?;
    }
    // A key may have leaked, and been replaced, since the backup.
    for name in [OPERATOR_KEY_FILE, TOKEN_KEY_FILE] {
        data_dir::write_secret(folder, name, tokens::random_secret())?;
    }
    fs::rename(&draft, data_dir::database_path(folder))?;
    sync_folder(folder)?;
    fs::remove_dir_all(&workshop)?;
    sync_folder(folder)?;
    Ok((restored, replaced))
}

fn copy_privately(from: &Path, to: &Path) -> std::io::Result<()> {
    let mut copy = private_file().truncate(true).open(to)?;
    std::io::copy(&mut File::open(from)?, &mut copy)?;
    copy.sync_all()
}

/// It may hold play that the backup lacks, so it is never deleted.
fn set_aside(folder: &Path) -> std::io::Result<Option<PathBuf>> {
    let aside = folder.join(format!("replaced-{}", jiff::Timestamp::now().as_millisecond()));
    for name in OF_THE_OLD_DATABASE.into_iter().filter(|name| folder.join(name).exists()) {
        create_private_folder(&aside)?;
        fs::rename(folder.join(name), aside.join(name))?;
    }
    Ok(aside.exists().then_some(aside))
}
