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

/// A file's device and number, and its length. Once a file's times have been asked for, Linux stamps its next write
/// anew, which costs the next sync a write of its own. So this does not ask for them.
#[cfg(target_os = "linux")]
pub fn identify(path: &Path) -> Result<((u64, u64), u64)> {
    use rustix::fs::{AtFlags, CWD, StatxFlags, makedev, statx};
    let file = statx(CWD, path, AtFlags::empty(), StatxFlags::INO | StatxFlags::SIZE)?;
    Ok(((makedev(file.stx_dev_major, file.stx_dev_minor), file.stx_ino), file.stx_size))
}

/// A file's device and number, and its length. Only Unix lets an open file be deleted or replaced.
#[cfg(not(target_os = "linux"))]
pub fn identify(path: &Path) -> Result<((u64, u64), u64)> {
    let file = path.metadata()?;
    #[cfg(unix)]
    let identity = (std::os::unix::fs::MetadataExt::dev(&file), std::os::unix::fs::MetadataExt::ino(&file));
    #[cfg(not(unix))]
    let identity = (0, 0);
    Ok((identity, file.len()))
}

/// The free bytes and the size of the disk that holds `path`. `None` for a file system that reports no size.
pub fn disk_space(path: &Path) -> Option<(u64, u64)> {
    let disk = fs4::statvfs(path).ok().filter(|disk| disk.total_space() > 0)?;
    Some((disk.available_space(), disk.total_space()))
}
