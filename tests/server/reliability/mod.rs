//! Crashes, failing disks and long runs. `docs/reliability.md` has the commands for the full sizes.

mod crashes;
mod crowd;
mod disk;
mod faults;
mod held_sync;
mod proxy;
mod race;
mod rig;
mod small_disk;
mod soak;
mod usage;
mod waves;

/// A suite's size, from the environment.
fn size(variable: &str, quick: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{variable} must be a whole number"));
    std::env::var(variable).map_or(quick, parse)
}
