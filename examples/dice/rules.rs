//! The rules, as pure functions.

use std::ops::RangeInclusive;

use croupier_rules::fairness::{Draws, ServerSeed};
use croupier_rules::money::Money;

/// Raise it with any change here, and keep the old rules for the audit of old rolls.
pub const VERSION: u32 = 1;
pub const RETURN_PERCENT: u32 = 97;
pub const TARGETS: RangeInclusive<u32> = 2..=95;

/// From 0 to 99. It wins if it is under the target.
pub fn roll(server_seed: &ServerSeed, client_seed: &str) -> u32 {
    Draws::new(server_seed, client_seed, 0).below(100)
}

/// What a winning roll pays, rounded down.
pub fn win(stake: Money, under: u32, max_win: Money) -> Money {
    stake.scaled(RETURN_PERCENT.into(), under.into()).map_or(max_win, |win| win.min(max_win))
}
