//! Money, fairness and the rules of the games, as pure functions.
//!
//! Nothing here does I/O, reads a clock or has randomness of its own: time and seeds are arguments.

pub mod color;
pub mod country;
pub mod fairness;
pub mod mines;
pub mod money;
pub mod monopoly;
pub mod protection;
pub mod time;

/// Property tests run the same cases every time, so that a failure can be repeated.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
