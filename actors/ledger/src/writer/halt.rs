//! Ends the process. A restart recovers from the disk, whereas a server without its wallet would be alive but deaf.

use std::sync::OnceLock;

/// `EX_IOERR`
const EXIT_CODE: i32 = 74;

static LAST_STEP: OnceLock<fn()> = OnceLock::new();

/// `last_step` is for writing out the log, and must not block.
pub fn before_halting(last_step: fn()) {
    _ = LAST_STEP.set(last_step);
}

pub(crate) fn halt(reason: &str) -> ! {
    tracing::error!("stopping: {reason}");
    LAST_STEP.get().inspect(|last_step| last_step());
    std::process::exit(EXIT_CODE)
}
