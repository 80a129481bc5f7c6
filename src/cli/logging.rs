//! The log goes to standard error through a bounded queue. If nobody reads it, lines are dropped and play goes on.

use std::io::IsTerminal;
use std::time::Duration;

use parking_lot::Mutex;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::settings::LogFormat;

const QUEUED_LINES: usize = 8192;
const LONGEST_FLUSH: Duration = Duration::from_millis(400);

static WRITER: Mutex<Option<WorkerGuard>> = Mutex::new(None);

pub fn start(format: LogFormat, default_filter: &str) {
    let asked = std::env::var("RUST_LOG").ok().filter(|filter| !filter.trim().is_empty());
    let filter = asked.and_then(|filter| filter.trim().parse().ok()).or_else(|| default_filter.parse().ok());
    // Any client could make it log an error, with a malformed frame.
    let filter = Targets::with_target(filter.unwrap_or_default(), "actix_http::ws::codec", LevelFilter::OFF);
    let filtered = tracing_subscriber::registry().with(filter);
    let (queue, writer) =
        NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES).finish(std::io::stderr());
    *WRITER.lock() = Some(writer);
    let logs = tracing_subscriber::fmt::layer()
        .with_writer(queue)
        .with_ansi(std::io::stderr().is_terminal())
        .log_internal_errors(false);
    match format {
        LogFormat::Text => filtered.with(logs).init(),
        LogFormat::Json => filtered.with(logs.json().flatten_event(true)).init(),
    }
    croupier_ledger::before_halting(finish);
    // The usual hook writes to standard error itself, and would hang an actor that could be rebuilt.
    std::panic::set_hook(Box::new(|panic| tracing::error!(cause = ?panic.to_string(), "panicked")));
}

/// Writes out what is queued, if that takes only a moment. Nothing is logged afterwards.
pub fn finish() {
    let (writer, (done, flushed)) = (WRITER.lock().take(), std::sync::mpsc::channel::<()>());
    _ = std::thread::Builder::new().spawn(move || drop((writer, done)));
    _ = flushed.recv_timeout(LONGEST_FLUSH);
}
