//! How many connections the process can hold. Each takes a file descriptor, and the database must never be the
//! one that finds none left.

use crate::settings::LimitSettings;

/// For the database, backups, the event loops and calls to the operator's wallet.
const MOST_RESERVED_FILES: usize = 2048;

pub struct Capacity {
    pub connections: usize,
    /// Fewer than `connections`, so that a full house can still load pages and call the APIs.
    pub sockets: usize,
}

impl Capacity {
    /// Raises the soft limit on open files as far as the hard limit allows, and fits into that.
    pub fn claim(settings: &LimitSettings) -> Capacity {
        let wanted = settings.max_sockets.get() as usize;
        let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or_else(|cause| {
            tracing::warn!(%cause, "cannot raise the limit on open files");
            1024
        });
        let files = usize::try_from(files).unwrap_or(usize::MAX);
        let connections = files - (files / 4).min(MOST_RESERVED_FILES);
        let sockets = wanted.min(connections - connections / 8);
        if sockets < wanted {
            tracing::info!(
                "the limit of {files} open files leaves room for {sockets} of the {wanted} sockets in limits.max_sockets"
            );
        }
        Capacity { connections: connections.min(sockets * 2 + 4096), sockets }
    }
}
