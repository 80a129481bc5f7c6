//! SIGTERM and Ctrl-C. They have a thread of their own, so the deadline holds whatever the server is stuck on.
//! SIGHUP, which a closed terminal or a log rotation sends, does nothing.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

/// The promise is 5 s; the rest is for the kernel to close the sockets.
const DEADLINE: Duration = Duration::from_millis(4500);

/// The token is cancelled by the first signal. The handlers are in place once this returns.
pub fn listen() -> std::io::Result<CancellationToken> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let signalled = {
        let _inside = runtime.enter();
        stop_signal()?
    };
    let stop_requested = CancellationToken::new();
    let request = stop_requested.clone();
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(signalled);
        request.cancel();
        std::thread::sleep(DEADLINE);
        tracing::error!("the queued work did not finish in time; none of it had been acknowledged");
        super::logging::finish();
        std::process::exit(1);
    })?;
    Ok(stop_requested)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => return,
                _ = terminate.recv() => return,
                _ = hangup.recv() => tracing::info!("SIGHUP does nothing; settings are read at the start"),
            }
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
