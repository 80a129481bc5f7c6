//! A restore is prepared in a folder of its own inside the data folder. While that exists no server will start,
//! and the database takes its real name only once it is safe to play on.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, ensure};
use croupier_actors::Services;
use croupier_actors::audit::{self, Findings};
use croupier_actors::restore::Voided;
use croupier_actors::runtime::Sources;
use croupier_actors::storage::backup;

use crate::MIGRATIONS;
use crate::data_dir::{self, DataDir};

/// `accept` sees the audit of the restored database. If it fails, or anything else does, the folder stays empty.
pub fn restore(
    file: &Path,
    folder: &Path,
    accept: impl FnOnce(&Findings) -> anyhow::Result<()>,
) -> anyhow::Result<Voided> {
    let mut source = File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
    let data = DataDir::lock_for_restore(folder)?;
    let workshop = data.path().join(data_dir::RESTORE_FOLDER);
    let draft = workshop.join("database");
    let prepare = || {
        std::io::copy(&mut source, &mut data_dir::private_file().truncate(true).open(&draft)?)?;
        let secrets = backup::unpack(&draft, &MIGRATIONS)?;
        let voided = actix::System::new().block_on(void(&draft))?;
        accept(&audit::run(&draft)?)?;
        backup::detach(&draft)?;
        anyhow::Ok((secrets, voided))
    };
    let (secrets, voided) = prepare().inspect_err(|_| _ = fs::remove_dir_all(&workshop))?;
    for (name, secret) in secrets {
        ensure!(
            data_dir::SECRET_FILES.contains(&name.as_str()),
            "the backup holds an unknown file, {name:?}"
        );
        data.secret(&name, || secret)?;
    }
    fs::rename(&draft, data_dir::database_path(data.path()))?;
    data_dir::sync_folder(data.path())?;
    fs::remove_dir_all(&workshop)?;
    data_dir::sync_folder(data.path())?;
    Ok(voided)
}

async fn void(database: &Path) -> anyhow::Result<Voided> {
    let services = Services::open(database, MIGRATIONS, Sources::system()).await?;
    let voided = services.void_after_restore().await;
    services.close().await;
    Ok(voided?)
}
