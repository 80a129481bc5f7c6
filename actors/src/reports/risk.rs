//! What could cost the house: open rounds, large wins, and a game that strays from its theory.

use std::collections::BTreeMap;

use croupier_ledger::storage::Db;
use croupier_ledger::{WalletError, row, sql};
use croupier_rules::money::Currency;
use diesel::prelude::*;

use super::{Digest, EndedStake, Feed, Line, Window};
use crate::kit::Games;

/// For each currency.
pub(super) const WINS_KEPT: u32 = 5;
const RECENT_DAYS: i64 = 7;
/// A return is judged over these many days, the longer first.
const JUDGED_DAYS: [i64; 2] = [30, 1];
/// In standard deviations.
const IMPROBABLE_FROM: f64 = 5.0;
/// Losses do not show what odds were played, and a run of long shots is no fault.
const ODDS_OF_A_SHORTFALL: f64 = 25.0;

row! {
    /// Sums over rounds, in minor units, where a round's excess is its payout less what theory expects of it.
    #[derive(Clone, Copy, Default)]
    pub(super) struct Spread {
        pub excess: f64,
        pub excess_squared: f64,
        /// It estimates the variance, as the squares do, and also does so while a near-certain bet has yet to lose.
        pub excess_by_payout: f64,
        pub expected_squared: f64,
    }
}

impl Spread {
    pub fn add(&mut self, payout: f64, expected: f64) {
        let excess = payout - expected;
        self.excess += excess;
        self.excess_squared += excess * excess;
        self.excess_by_payout += excess * payout;
        self.expected_squared += expected * expected;
    }

    /// By how many standard deviations the wins pass their theory, if that is improbably many.
    fn improbable(self) -> Option<f64> {
        let unseen = if self.excess > 0.0 {
            self.excess_by_payout
        } else {
            self.expected_squared * (ODDS_OF_A_SHORTFALL - 1.0)
        };
        Some(self.excess / self.excess_squared.max(unseen).sqrt())
            .filter(|size| size.abs() >= IMPROBABLE_FROM)
    }
}

pub struct Deviation {
    /// Up to today.
    pub days: i64,
    pub standard_deviations: f64,
}

row! {
    /// The open stakes of one game and currency. Amounts are minor units.
    pub struct Exposure {
        pub game: String,
        pub currency: Currency,
        pub open_rounds: i64,
        pub staked: i64,
        /// As if each stake won, since the true figure of a shared draw would give away how the bets lie.
        pub most_payable: i64,
    }
}

pub struct Outlook {
    /// How many players ended a round, for today and for the day to compare it with.
    pub players: BTreeMap<(i64, Line), i64>,
    pub exposure: Vec<Exposure>,
    pub largest_wins: Vec<EndedStake>,
    pub deviations: BTreeMap<Line, Deviation>,
}

impl Digest {
    /// # Errors
    /// The read fails.
    pub async fn outlook(&self, today: i64, compared_day: i64) -> Result<Outlook, WalletError> {
        let games = self.services.games.clone();
        self.read(move |ledger, sums| {
            Ok(Outlook {
                players: players(sums, today, compared_day)?,
                exposure: exposure(ledger)?,
                largest_wins: largest_wins(ledger, sums, &games, today)?,
                deviations: deviations(sums, today)?,
            })
        })
        .await
    }
}

fn players(sums: &mut SqliteConnection, one: i64, other: i64) -> QueryResult<BTreeMap<(i64, Line), i64>> {
    let rows: Vec<((i64, Line), i64)> = sql!(
        "SELECT day, game, currency, count(*) FROM player_days WHERE day IN (?, ?) GROUP BY day, currency, game",
        one,
        other
    )
    .load(sums)?;
    Ok(rows.into_iter().collect())
}

/// A table at which players win from each other pays out no more than was staked there.
fn exposure(ledger: &mut Db) -> QueryResult<Vec<Exposure>> {
    sql!(
        "SELECT game, currency, count(*), sum(amount), sum(iif(table_code IS NULL, coalesce(max_payout, amount), amount))
         FROM stakes INDEXED BY stakes_in_play WHERE closed_at IS NULL GROUP BY game, currency"
    )
    .load(ledger)
}

fn largest_wins(
    ledger: &mut Db,
    sums: &mut SqliteConnection,
    games: &Games,
    today: i64,
) -> QueryResult<Vec<EndedStake>> {
    let transfers: Vec<i64> = sql!(
        "SELECT transfer_id FROM (
             SELECT *, row_number() OVER (PARTITION BY currency ORDER BY payout DESC, transfer_id DESC) AS place
             FROM largest_wins WHERE day > ?1 - ?2 AND day <= ?1
         ) WHERE place <= ?3 ORDER BY currency, place",
        today,
        RECENT_DAYS,
        WINS_KEPT
    )
    .load(sums)?;
    let mut wins = Vec::new();
    for id in transfers {
        wins.extend(EndedStake::page(ledger, games, &Window::of_any_time(id - 1, id), 1)?);
    }
    Ok(wins)
}

fn deviations(sums: &mut SqliteConnection, today: i64) -> QueryResult<BTreeMap<Line, Deviation>> {
    let mut found = BTreeMap::new();
    for days in JUDGED_DAYS {
        let rows: Vec<(Line, Spread)> = sql!(
            "SELECT game, currency, sum(excess), sum(excess_squared), sum(excess_by_payout), sum(expected_squared)
             FROM spreads WHERE day > ?1 - ?2 AND day <= ?1 GROUP BY game, currency",
            today,
            days
        )
        .load(sums)?;
        for (line, spread) in rows {
            if let Some(standard_deviations) = spread.improbable() {
                found.insert(line, Deviation { days, standard_deviations });
            }
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Whether a game that promises 95% at `odds` to one, and wins `luck` times as often, is ever called improbable.
    fn is_ever_flagged(random: &mut StdRng, odds: f64, luck: f64, rounds: u32) -> bool {
        let mut spread = Spread::default();
        (0..rounds).any(|_| {
            let stake = [10.0, 100.0, 500.0][random.random_range(0..3)];
            spread.add(if random.random_bool(luck / odds) { stake * 0.95 * odds } else { 0.0 }, stake * 0.95);
            spread.improbable().is_some()
        })
    }

    #[test]
    fn honest_games_are_left_alone_and_crooked_ones_are_found() {
        let random = &mut StdRng::seed_from_u64(1);
        for odds in [1.04, 1.14, 3.0, 25.0] {
            assert!((0..100).all(|_| !is_ever_flagged(random, odds, 1.0, 2000)), "{odds}");
        }
        for (odds, luck) in [(1.14, 1.14), (3.0, 1.2), (25.0, 2.0), (1.14, 0.5), (3.0, 0.0)] {
            assert!(is_ever_flagged(random, odds, luck, 10_000), "{odds} with {luck}");
        }
        assert_eq!(Spread::default().improbable(), None);
    }
}
