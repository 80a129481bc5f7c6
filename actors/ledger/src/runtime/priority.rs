//! Long work beside play.

/// Against a busy thread it leaves a tenth of a core. Less would keep a backup's snapshot open for too long.
#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;

/// Puts the calling thread behind those that serve players, for good. Only Linux has priorities for single threads.
pub fn yield_to_play() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(NICENESS);
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_the_calling_thread_yields() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let before = niceness();
        let yielded = std::thread::spawn(move || {
            yield_to_play();
            niceness()
        });
        assert_eq!((yielded.join().unwrap(), niceness()), ((before + NICENESS).min(19), before));
    }
}
