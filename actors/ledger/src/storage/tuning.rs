//! Settings that make SQLite faster. It has compiler flags for them, but a crate cannot pass those on to
//! `cargo install`, so they are made as the process runs.

#![expect(unsafe_code, reason = "diesel has no way to SQLite's global settings or its file layer")]

use std::ffi::{CStr, c_char, c_int};
use std::fs::File;
use std::sync::Once;

use libsqlite3_sys::{
    SQLITE_CONFIG_MEMSTATUS, SQLITE_CONFIG_MULTITHREAD, SQLITE_IOERR_FSYNC, SQLITE_OK, SQLITE_OPEN_WAL,
    sqlite3_config, sqlite3_file, sqlite3_io_methods, sqlite3_vfs, sqlite3_vfs_find, sqlite3_vfs_register,
};

const UNIX: &CStr = c"unix";
const PRESENT: &str = "SQLite's own file layer has this method";

/// Comes before any connection is opened.
pub(super) fn apply() {
    static ONCE: Once = Once::new();
    // SAFETY: every connection of ours waits for this, so no other thread is in SQLite. If a program that embeds us
    // has used SQLite before, it refuses the setting and is merely slower. The file layer is never freed.
    ONCE.call_once(|| unsafe {
        // Counting its memory takes a global lock around each allocation.
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0 as c_int);
        // diesel lets one thread at a time use a connection, so that needs no lock either.
        sqlite3_config(SQLITE_CONFIG_MULTITHREAD);
        if cfg!(target_os = "linux") {
            let unix = *sqlite3_vfs_find(UNIX.as_ptr());
            let ours = sqlite3_vfs { zName: c"croupier".as_ptr(), xOpen: Some(open), ..unix };
            sqlite3_vfs_register(Box::leak(Box::new(ours)), 1);
        }
    });
}

/// An open write-ahead log, which is synced with `fdatasync`. That leaves out only its modification time, which
/// `fsync` would write with every commit. All other files, and folders, keep SQLite's `fsync`.
#[repr(C)]
struct Log {
    /// SQLite's file points here, and so to the whole.
    methods: sqlite3_io_methods,
    unix_methods: *const sqlite3_io_methods,
    /// SQLite does not tell its descriptor, but a sync through any covers the file. Closing a second one would drop
    /// the process's locks on the file, and a log has none.
    handle: File,
    /// SQLite's first sync also syncs the folder, so that a new log's name is on disk.
    is_name_synced: bool,
}

unsafe extern "C" fn open(
    _: *mut sqlite3_vfs,
    name: *const c_char,
    file: *mut sqlite3_file,
    flags: c_int,
    flags_out: *mut c_int,
) -> c_int {
    // SAFETY: the arguments are SQLite's, for a layer that differs from `unix` in this function alone. A log always
    // has a name, and a file that has opened has methods.
    unsafe {
        let unix = sqlite3_vfs_find(UNIX.as_ptr());
        let code = (*unix).xOpen.expect(PRESENT)(unix, name, file, flags, flags_out);
        if code == SQLITE_OK
            && flags & SQLITE_OPEN_WAL != 0
            && let Ok(path) = CStr::from_ptr(name).to_str()
            && let Ok(handle) = File::open(path)
        {
            let unix_methods = (*file).pMethods;
            let methods = sqlite3_io_methods { xSync: Some(sync), xClose: Some(close), ..*unix_methods };
            let log = Log { methods, unix_methods, handle, is_name_synced: false };
            (*file).pMethods = Box::into_raw(Box::new(log)).cast();
        }
        code
    }
}

unsafe extern "C" fn sync(file: *mut sqlite3_file, flags: c_int) -> c_int {
    // SAFETY: only a `Log`'s methods lead here, and SQLite uses a file from one thread at a time.
    unsafe {
        let log = (*file).pMethods.cast::<Log>().cast_mut();
        if (*log).is_name_synced {
            return (*log).handle.sync_data().map_or(SQLITE_IOERR_FSYNC, |()| SQLITE_OK);
        }
        let code = (*(*log).unix_methods).xSync.expect(PRESENT)(file, flags);
        (*log).is_name_synced = code == SQLITE_OK;
        code
    }
}

unsafe extern "C" fn close(file: *mut sqlite3_file) -> c_int {
    // SAFETY: as in `sync`. The file stops pointing to the `Log` before that is freed.
    unsafe {
        let log = Box::from_raw((*file).pMethods.cast::<Log>().cast_mut());
        (*file).pMethods = log.unix_methods;
        (*log.unix_methods).xClose.expect(PRESENT)(file)
    }
}
