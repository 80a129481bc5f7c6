//! Holds the running sums that limits rest on against the stakes.

use std::collections::HashMap;

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use crate::audit::{Findings, Ids};
use crate::sql;
use crate::storage::Db;

/// What each account has lost in its ended rounds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sums(HashMap<i64, i128>);

impl Sums {
    pub fn add_stakes(&mut self, db: &mut Db, stakes: &Ids) -> QueryResult<()> {
        let losses: Vec<(i64, i64)> = sql!(
            "SELECT account_id, iif(bonus_id IS NULL, amount, 0) - coalesce(payout, 0) FROM stakes
             WHERE id IN (SELECT value FROM json_each(?)) AND closed_at IS NOT NULL",
            &stakes.0
        )
        .load(db)?;
        losses
            .into_iter()
            .for_each(|(account, loss)| *self.0.entry(account).or_default() += i128::from(loss));
        Ok(())
    }

    pub fn check_totals(&self, db: &mut Db, findings: &mut Findings) -> QueryResult<()> {
        let accounts = sql!(
            "SELECT a.id, a.net_result, coalesce(open.staked, 0),
                    iif(k.account_id IS NULL, NULL,
                        coalesce((SELECT total FROM loss_marks WHERE account_id = a.id ORDER BY at DESC LIMIT 1), 0)),
                    EXISTS (SELECT 1 FROM loss_limits l JOIN players p ON p.id = l.player_id
                            WHERE l.player_id = a.player_id AND l.currency = a.currency
                              AND (NOT p.protected OR k.account_id IS NULL))
             FROM accounts a LEFT JOIN loss_accounts k ON k.account_id = a.id
             LEFT JOIN (SELECT account_id, sum(amount) AS staked FROM stakes
                        WHERE closed_at IS NULL AND bonus_id IS NULL GROUP BY account_id) open ON open.account_id = a.id"
        );
        for account in accounts.load_iter::<(i64, i64, i64, Option<i64>, bool)>(db)? {
            let (id, net_result, staked, running_loss, is_unenforced) = account?;
            let ended = self.0.get(&id).copied().unwrap_or(0);
            let mut differs = |what: &str| findings.differs(format!("account {id} {what}"));
            if i128::from(net_result) != -(ended + i128::from(staked)) {
                differs("has a net result that its stakes do not add up to");
            }
            if running_loss.is_some_and(|loss| i128::from(loss) != ended) {
                differs("has a running loss that its ended rounds do not add up to");
            }
            if is_unenforced {
                differs("has a loss limit that is not being enforced");
            }
        }
        Ok(())
    }
}
