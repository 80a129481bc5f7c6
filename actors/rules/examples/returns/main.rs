//! Measures each game's return to player and the uniformity of its draws, by playing the real rules from fixed
//! seeds. It prints Markdown tables, the same on every run.
//!
//! `cargo run --release -p croupier-rules --example returns -- [mines|color|monopoly] [ROUNDS]`

mod color;
mod mines;
mod monopoly;
mod statistics;

use std::process::ExitCode;

use croupier_rules::fairness::ServerSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const ROUNDS: u64 = 10_000_000;
const GAMES: [(&str, Measure); 3] =
    [("mines", mines::measure), ("color", color::measure), ("monopoly", monopoly::measure)];

/// Plays at least this many rounds of a game, and prints its table.
type Measure = fn(u64);

/// Stands in for the operating system's generator, and for the players' whims. Its output is the same everywhere.
type Chance = Xoshiro256PlusPlus;

/// Each row has a stream of its own, so the rows are independent.
fn chance(game: u64, row: usize) -> Chance {
    Chance::seed_from_u64(game * 1000 + row as u64)
}

fn server_seed(chance: &mut Chance) -> ServerSeed {
    ServerSeed::from_bytes(chance.random())
}

fn main() -> ExitCode {
    let (mut rounds, mut only) = (ROUNDS, None);
    for argument in std::env::args().skip(1) {
        match argument.parse() {
            Ok(count @ 1000..) => rounds = count,
            _ if GAMES.iter().any(|(name, _)| *name == argument) => only = Some(argument),
            _ => {
                eprintln!("{argument:?} is not mines, color, monopoly or a number of rounds from 1000");
                return ExitCode::FAILURE;
            }
        }
    }
    for (name, measure) in GAMES {
        if only.as_deref().is_none_or(|only| only == name) {
            measure(rounds);
        }
    }
    ExitCode::SUCCESS
}
