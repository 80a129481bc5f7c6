//! The database's size, and the room that is left for it and its backups. What cannot be read is left out.

use std::path::Path;

use croupier_ledger::storage::files::{companion, disk_space};

use super::Scrape;
use crate::data_dir::database_path;

pub(super) fn report(data: &Path, backups: &Path, scrape: &mut Scrape) {
    // SQLite keeps the log beside the file that a link leads to.
    let database = database_path(data).canonicalize().unwrap_or_else(|_| database_path(data));
    for (name, help, file) in [
        ("database_bytes", "The size of the database's file.", &database),
        ("database_log_bytes", "The size of its write-ahead log.", &companion(&database, "-wal")),
    ] {
        if let Ok(file) = file.metadata() {
            scrape.gauge(name, help, file.len() as f64);
        }
    }
    for (folder, path) in [("data", &*database), ("backups", backups)] {
        if let Some((free, size)) = disk_space(path) {
            let mut scrape = scrape.labelled("folder", folder);
            scrape.gauge("disk_free_bytes", "The room left on a folder's disk.", free as f64);
            scrape.gauge("disk_size_bytes", "The size of a folder's disk.", size as f64);
        }
    }
}
