//! Files that only their owner can read, and that survive a power cut.

use std::fs::{self, File, OpenOptions};
use std::io::{Result, Write};
use std::path::{Path, PathBuf};

/// A crash leaves the whole file or none, and perhaps a draft with the extension `new`.
pub fn write_whole(path: &Path, text: &str) -> Result<()> {
    let draft = path.with_added_extension("new");
    let mut file = private_file().truncate(true).open(&draft)?;
    writeln!(file, "{text}")?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    path.parent().map_or(Ok(()), sync_folder)
}

/// Makes a new name in the folder survive a power cut.
pub fn sync_folder(path: &Path) -> Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}

pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// A database's `-wal` or `-shm`.
pub fn companion(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The device and the number of a file. Only Unix lets an open file be deleted or replaced.
pub fn identity(file: &fs::Metadata) -> (u64, u64) {
    #[cfg(unix)]
    return (std::os::unix::fs::MetadataExt::dev(file), std::os::unix::fs::MetadataExt::ino(file));
    #[cfg(not(unix))]
    (0, 0)
}

/// The free bytes and the size of the disk that holds `path`. `None` for a file system that reports no size.
pub fn disk_space(path: &Path) -> Option<(u64, u64)> {
    let disk = fs4::statvfs(path).ok().filter(|disk| disk.total_space() > 0)?;
    Some((disk.available_space(), disk.total_space()))
}
