//! Holds each grant against the free bets played on it.

use std::collections::HashMap;

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Findings, Ids};
use crate::sql;
use crate::storage::Db;

/// How many of each grant's free bets were settled, and what they won.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Sums(HashMap<String, (i64, i128)>);

impl Sums {
    pub fn add_stakes(&mut self, db: &mut Db, stakes: &Ids) -> QueryResult<()> {
        let free_bets: Vec<(String, bool, i64)> = sql!(
            "SELECT bonus_id, status = 'settled', coalesce(payout, 0) FROM stakes
             WHERE id IN (SELECT value FROM json_each(?)) AND bonus_id IS NOT NULL AND closed_at IS NOT NULL",
            &stakes.0
        )
        .load(db)?;
        for (bonus, is_settled, payout) in free_bets {
            let (settled, won) = self.0.entry(bonus).or_default();
            *settled += i64::from(is_settled);
            *won += i128::from(payout);
        }
        Ok(())
    }

    pub fn check_totals(&self, db: &mut Db, findings: &mut Findings) -> QueryResult<()> {
        let grants = sql!(
            "SELECT bonus_id, count - available - open_rounds, win_sum, open_rounds = coalesce(open, 0)
             FROM bonuses LEFT JOIN (
                 SELECT bonus_id, count(*) AS open FROM stakes
                 WHERE closed_at IS NULL AND status = 'open' AND bonus_id IS NOT NULL GROUP BY bonus_id
             ) USING (bonus_id)"
        );
        for grant in grants.load_iter::<(String, i64, i64, bool)>(db)? {
            let (id, settled, won, open_ones_match) = grant?;
            if !open_ones_match || self.0.get(&id).copied().unwrap_or_default() != (settled, won.into()) {
                findings.differs(format!("bonus {id:?} does not match the free bets played on it"));
            }
        }
        Ok(())
    }
}
