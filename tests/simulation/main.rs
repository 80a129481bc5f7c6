//! Seeded players play all three games through the real actors, the real wallet and real SQLite, while
//! connections drop, timers run out, commits fail, and actors and the whole server restart. A [`model`] that
//! shares no code with the product works out from what they are told where every minor unit must be.
//!
//! `SIMULATION_SEED` chooses the run, and `SIMULATION_GAMES` how many games of each kind it plays at least.
//! `SIMULATION_TRACE` names a file for the whole trace.
//!
//! A seed fixes every request, every answer and every balance. It does not fix table codes, seat tokens, how
//! jobs are grouped into commits, how often a failing job is retried, or the order in which timers that are due
//! together commit. None of those is in the trace.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod cashier;
mod color;
mod faults;
mod mines;
mod model;
mod monopoly;
mod news;
mod server;
#[expect(dead_code, reason = "only its clock is used here")]
#[path = "../server/support/sources.rs"]
mod sources;
mod trace;
mod world;

use world::World;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} is a whole number")))
}

#[test]
fn every_game_ends_and_every_stake_is_settled_once() {
    let trace =
        World::run(setting("SIMULATION_SEED").unwrap_or(1), setting("SIMULATION_GAMES").unwrap_or(25));
    println!("{}", trace.summary());
    if let Some(file) = std::env::var_os("SIMULATION_TRACE") {
        std::fs::write(file, trace.lines().join("\n")).unwrap();
    }
}

#[test]
fn a_seed_gives_the_same_run_again() {
    let [first, again, other] = [2, 2, 3].map(|seed| World::run(seed, 5));
    for (line, repeated) in first.lines().iter().zip(again.lines()) {
        assert_eq!(line, repeated);
    }
    assert_eq!(first.digest(), again.digest());
    assert_ne!(first.digest(), other.digest());
}
