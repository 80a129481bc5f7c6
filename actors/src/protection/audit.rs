//! Holds the running sums that limits rest on against the stakes.

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};

use crate::audit::Findings;
use crate::storage::cached;

pub(crate) fn check(db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<()> {
    let wrong: Vec<(i64, String)> = cached!(
        "WITH played AS MATERIALIZED (
             SELECT account_id, sum(loss) AS lost, sum(loss) FILTER (WHERE closed_at IS NOT NULL) AS ended
             FROM (SELECT account_id, closed_at, iif(bonus_id IS NULL, amount, 0) - coalesce(payout, 0) AS loss
                   FROM stakes)
             GROUP BY account_id
         )
         SELECT a.id, 'has a net result that its stakes do not add up to'
         FROM accounts a LEFT JOIN played ON played.account_id = a.id WHERE a.net_result <> -coalesce(lost, 0)
         UNION ALL
         SELECT k.account_id, 'has a running loss that its ended rounds do not add up to'
         FROM loss_accounts k LEFT JOIN played USING (account_id)
         WHERE coalesce(ended, 0) <>
               coalesce((SELECT total FROM loss_marks WHERE account_id = k.account_id ORDER BY at DESC LIMIT 1), 0)
         UNION ALL
         SELECT DISTINCT a.id, 'has a loss limit that is not being enforced'
         FROM loss_limits l JOIN accounts a USING (player_id, currency) JOIN players p ON p.id = l.player_id
         WHERE NOT p.protected OR a.id NOT IN (SELECT account_id FROM loss_accounts)"
    )
    .returning::<(BigInt, Text)>()
    .load(db)?;
    wrong.into_iter().for_each(|(account, what)| findings.differs(format!("account {account} {what}")));
    Ok(())
}
