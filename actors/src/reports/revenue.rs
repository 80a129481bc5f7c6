//! Revenue and balances. Revenue is read from the sums that the ledger keeps for each quarter of an hour, so
//! a report's cost depends on its days and currencies, and not on its rounds.

use std::collections::BTreeMap;
use std::ops::Range;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{WalletError, row, sql};
use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use parking_lot::Mutex;

use super::Calendar;
use crate::Services;

const QUARTER_HOUR_MS: i64 = 900_000;
const QUARTERS_A_DAY: i64 = 96;

row! {
    /// Closed stakes, in minor units. A long range can pass what [`Money`] holds.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Takings {
        pub stakes: i128,
        pub wins: i128,
        pub refunds: i128,
        pub bonus_wins: i128,
        pub rounds: i128,
        /// What the played stakes win on average, in ten-thousandths of a minor unit.
        expectation: i128,
    }
}

impl Takings {
    pub fn ggr(&self) -> i128 {
        self.stakes - self.wins - self.refunds - self.bonus_wins
    }

    /// The players' own money in rounds that were played out.
    pub fn played(&self) -> i128 {
        self.stakes - self.refunds
    }

    /// What the played stakes would have won on average. A few Mines rounds that ran into the win cap can
    /// estimate that below zero.
    pub fn theoretical_wins(&self) -> i128 {
        self.expectation.max(0) / 10_000
    }

    /// In basis points, like the next. `None` if nothing was played.
    pub fn actual_return(&self) -> Option<i128> {
        (self.wins * 10_000).checked_div(self.played())
    }

    pub fn theoretical_return(&self) -> Option<i128> {
        self.expectation.max(0).checked_div(self.played())
    }

    pub fn merge(&mut self, other: &Takings) {
        self.stakes += other.stakes;
        self.wins += other.wins;
        self.refunds += other.refunds;
        self.bonus_wins += other.bonus_wins;
        self.rounds += other.rounds;
        self.expectation += other.expectation;
    }
}

/// A game and a currency.
pub type Line = (String, Currency);

fn add_up<Key: Ord>(
    db: &mut Db,
    quarters: Range<i64>,
    sums: &mut BTreeMap<Key, Takings>,
    key: impl Fn(i64, Line) -> Key,
) -> QueryResult<()> {
    let rows = sql!(
        "SELECT quarter_hour, game, currency, stakes, wins, refunds, bonus_wins, rounds,
                expectation_gap, return_basis_points
         FROM revenue WHERE quarter_hour >= ? AND quarter_hour < ?",
        quarters.start,
        quarters.end
    );
    for row in rows.load_iter(db)? {
        let (quarter_hour, line, mut takings, basis_points): (_, _, Takings, i128) = row?;
        // Only its gap from the game's return is stored.
        takings.expectation += takings.played() * basis_points;
        sums.entry(key(quarter_hour, line)).or_default().merge(&takings);
    }
    Ok(())
}

/// What one currency's accounts hold. The five amounts sum to zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holdings {
    pub players: i64,
    pub open_rounds: i64,
    pub player_balances: Money,
    pub open_stakes: Money,
    pub house: Money,
    pub bonus: Money,
    pub cashier: Money,
}

/// The sums of all time. Those that can no longer change are kept, so that only the last day is read again.
#[derive(Default)]
pub struct RunningTotals(Mutex<(i64, BTreeMap<Line, Takings>)>);

impl RunningTotals {
    pub async fn read(&self, services: &Services) -> Result<BTreeMap<Line, Takings>, WalletError> {
        let Timestamp(now) = services.clock.now();
        // Sums that a clock running ahead took for final are not.
        let cached = Some(self.0.lock().clone()).filter(|(before, _)| *before <= now / QUARTER_HOUR_MS);
        let (kept_before, mut kept) = cached.unwrap_or_default();
        let final_before = kept_before.max(now / QUARTER_HOUR_MS - QUARTERS_A_DAY);
        let read = services.readers.read(move |db| {
            add_up(db, kept_before..final_before, &mut kept, |_, line| line)?;
            let mut totals = kept.clone();
            add_up(db, final_before..i64::MAX, &mut totals, |_, line| line)?;
            Ok((kept, totals))
        });
        let (kept, totals) = read.await?;
        *self.0.lock() = (final_before, kept);
        Ok(totals)
    }
}

impl Services {
    /// By the day on which each round ended.
    pub async fn revenue(
        &self,
        days: Range<i64>,
        calendar: Calendar,
    ) -> Result<BTreeMap<(i64, Line), Takings>, WalletError> {
        let Range { start, end } = calendar.span(&days);
        let read = move |db: &mut Db| {
            let mut sums = BTreeMap::new();
            add_up(db, start.0 / QUARTER_HOUR_MS..end.0 / QUARTER_HOUR_MS, &mut sums, |quarter, line| {
                (calendar.day_of(Timestamp(quarter * QUARTER_HOUR_MS)), line)
            })?;
            Ok(sums)
        };
        self.readers.read(read).await
    }

    pub async fn holdings(&self) -> Result<BTreeMap<Currency, Holdings>, WalletError> {
        self.readers.read(holdings).await
    }
}

fn holdings(db: &mut Db) -> QueryResult<BTreeMap<Currency, Holdings>> {
    let rows: Vec<(Currency, String, i64, Money)> = sql!(
        "SELECT currency, kind, count(*), sum(balance) FROM accounts GROUP BY currency, kind
         UNION ALL
         SELECT currency, 'rounds', count(*), 0 FROM stakes INDEXED BY stakes_in_play
         WHERE closed_at IS NULL GROUP BY currency"
    )
    .load(db)?;
    let mut all = BTreeMap::<Currency, Holdings>::new();
    for (currency, kind, count, sum) in rows {
        let held = all.entry(currency).or_default();
        match kind.as_str() {
            "player" => (held.players, held.player_balances) = (count, sum),
            "rounds" => held.open_rounds = count,
            "escrow" => held.open_stakes = sum,
            "house" => held.house = sum,
            "bonus" => held.bonus = sum,
            "cashier" => held.cashier = sum,
            _ => return Err(corrupt("an account's kind is unknown")),
        }
    }
    Ok(all)
}
