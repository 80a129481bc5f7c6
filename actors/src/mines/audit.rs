//! Plays every round again from its seeds and moves, and holds the result against the ledger.

use std::collections::HashMap;

use croupier_rules::mines::Status;
use diesel::connection::DefaultLoadingMode;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};

use super::rounds::{Row, RowColumns, select_rounds};
use crate::audit::Findings;
use crate::storage::cached;

pub(crate) fn check(db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<()> {
    replay_rounds(db, findings)?;
    let without_round: Vec<i64> = cached!(
        "SELECT id FROM stakes WHERE game = 'mines' AND status IN ('open', 'settled', 'refunded')
         AND NOT EXISTS (SELECT 1 FROM mines_rounds WHERE stake_id = id)"
    )
    .returning::<BigInt>()
    .load(db)?;
    for id in without_round {
        findings.differs(format!("stake {id} has no Mines round"));
    }
    let miscounted: Vec<String> = cached!(
        "SELECT b.bonus_id FROM bonuses b LEFT JOIN (
             SELECT bonus_id, sum(status IN ('open', 'settled')) AS used, sum(status = 'open') AS open, sum(payout) AS won
             FROM stakes WHERE bonus_id IS NOT NULL GROUP BY bonus_id
         ) s USING (bonus_id)
         WHERE (b.count - b.available, b.open_rounds, b.win_sum) <> (coalesce(used, 0), coalesce(open, 0), coalesce(won, 0))"
    )
    .returning::<Text>()
    .load(db)?;
    for id in miscounted {
        findings.differs(format!("bonus {id:?} does not match the free bets played on it"));
    }
    Ok(())
}

fn replay_rounds(db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<()> {
    let (mut nonces, mut latest) = (HashMap::new(), HashMap::new());
    let rows = cached!(select_rounds!("ORDER BY r.stake_id")).returning::<RowColumns>();
    for row in rows.load_iter::<Row, DefaultLoadingMode>(db)? {
        let row = row?;
        let id = row.round.id;
        findings.checked("Mines rounds", 1);
        let Some(stored) = row.replay() else {
            findings.differs(format!(
                "Mines round {id} is stored as {:?}, which its seeds and moves do not give",
                row.round.status
            ));
            continue;
        };
        let expected = match stored.round.status() {
            Status::InGame => ("open", None),
            Status::Won | Status::Lost => ("settled", Some(stored.returned().0)),
            Status::Refunded => ("refunded", Some(stored.returned().0)),
        };
        let booked = (&*row.stake.status, row.stake.payout);
        if booked != expected {
            findings.differs(format!(
                "Mines round {id} replays as {expected:?} in minor units, but its stake is {booked:?}"
            ));
        }
        let nonce = stored.round.deal().nonce;
        let in_sequence = nonces.insert(stored.account.player, nonce).unwrap_or(0) + 1 == nonce;
        if latest.insert(stored.account, stored.id) != stored.previous || !in_sequence {
            findings.differs(format!("Mines round {id} does not follow its player's round before it"));
        }
    }
    Ok(())
}
