//! Running sums of closed stakes, kept in the same commit as the stakes, so that reports read few rows.

use std::collections::BTreeMap;

use croupier_rules::money::{Currency, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::stakes::Ending;
use crate::storage::Db;
use crate::{cached, row};

pub(crate) const QUARTER_HOUR_MS: i64 = 15 * 60 * 1000;

row! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Takings {
        stakes: i64,
        wins: i64,
        refunds: i64,
        bonus_wins: i64,
        rounds: i64,
        expectation_gap: i64,
    }
}

impl Takings {
    /// What one closed stake adds. A void stake was never a bet, and a free bet's stake was never the player's.
    pub fn of(ending: Ending, amount: Money, free: bool, expectation_gap: i64) -> Option<Takings> {
        let round = Takings { rounds: 1, ..Takings::default() };
        match (ending, free) {
            (Ending::Void, _) => None,
            (Ending::Settled(payout), false) => {
                Some(Takings { stakes: amount.0, wins: payout.0, expectation_gap, ..round })
            }
            (Ending::Settled(payout), true) => Some(Takings { bonus_wins: payout.0, ..round }),
            (Ending::Refunded, false) => Some(Takings { stakes: amount.0, refunds: amount.0, ..round }),
            (Ending::Refunded, true) => Some(round),
        }
    }

    /// Turnover has no bound, and a report's sum must never be why a win goes unpaid: so these saturate.
    pub fn add(&mut self, other: Takings) {
        self.stakes = self.stakes.saturating_add(other.stakes);
        self.wins = self.wins.saturating_add(other.wins);
        self.refunds = self.refunds.saturating_add(other.refunds);
        self.bonus_wins = self.bonus_wins.saturating_add(other.bonus_wins);
        self.rounds = self.rounds.saturating_add(other.rounds);
        self.expectation_gap = self.expectation_gap.saturating_add(other.expectation_gap);
    }
}

pub(crate) struct Closing {
    pub game: String,
    pub currency: Currency,
    pub return_basis_points: i64,
    pub takings: Takings,
}

pub(crate) fn add(db: &mut Db, now: Timestamp, closings: &[Closing]) -> QueryResult<()> {
    let mut rows = BTreeMap::<_, Takings>::new();
    for closing in closings {
        rows.entry((&closing.game, closing.currency, closing.return_basis_points))
            .or_default()
            .add(closing.takings);
    }
    for ((game, currency, return_basis_points), takings) in rows {
        // In SQLite a sum that overflows becomes a float, and the cast saturates it.
        cached!(
            "INSERT INTO revenue VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET
                stakes = CAST(stakes + excluded.stakes AS INTEGER),
                wins = CAST(wins + excluded.wins AS INTEGER),
                refunds = CAST(refunds + excluded.refunds AS INTEGER),
                bonus_wins = CAST(bonus_wins + excluded.bonus_wins AS INTEGER),
                rounds = rounds + excluded.rounds,
                expectation_gap = CAST(expectation_gap + excluded.expectation_gap AS INTEGER)",
            now.0.div_euclid(QUARTER_HOUR_MS),
            game,
            &currency,
            return_basis_points,
            takings.stakes,
            takings.wins,
            takings.refunds,
            takings.bonus_wins,
            takings.rounds,
            takings.expectation_gap
        )
        .execute(db)?;
    }
    Ok(())
}
