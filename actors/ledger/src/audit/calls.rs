//! Holds each stake against the calls that made it known to the operator's wallet.

use diesel::prelude::*;

use crate::audit::{Findings, Ids};
use crate::books::TransactionId;
use crate::storage::Db;
use crate::{row, sql};

row! {
    struct StakeRow {
        id: i64,
        status: String,
        bet: Option<CallRow>,
        closing: Option<CallRow>,
    }
}

row! {
    struct CallRow {
        action: String,
        state: String,
        transaction_id: String,
        mirrors_its_transfer: bool,
    }
}

pub(super) fn check_stakes(db: &mut Db, stakes: &Ids, findings: &mut Findings) -> QueryResult<()> {
    let rows = sql!(
        "WITH calls AS NOT MATERIALIZED (
             SELECT c.*, EXISTS (
                 SELECT 1 FROM transfers t WHERE t.id = c.id AND t.stake_id = c.stake_id
                 AND t.account_id = c.account_id AND (t.escrow > 0) = (c.action = 'bet')
             ) AS mirrors FROM wallet_calls c
         )
         SELECT s.id, s.status, b.action, b.state, b.transaction_id, b.mirrors,
                                c.action, c.state, c.transaction_id, c.mirrors
         FROM stakes s
         LEFT JOIN calls b ON b.stake_id = s.id AND b.action = 'bet'
         LEFT JOIN calls c ON c.stake_id = s.id AND c.action <> 'bet'
         WHERE s.id IN (SELECT value FROM json_each(?)) AND s.holder = 'operator'",
        &stakes.0
    );
    for row in rows.load_iter::<StakeRow>(db)? {
        let stake = row?;
        for call in stake.bet.iter().chain(&stake.closing) {
            findings.checked("wallet calls", 1);
            if call.state == "pending" && call.action != "bet" {
                findings.checked("queued payments", 1);
            }
        }
        if let Err(difference) = compare(&stake) {
            findings.differs(format!("stake {} ({}) {difference}", stake.id, stake.status));
        }
    }
    Ok(())
}

/// Looks at the calls with ids above `after`, up to `through`.
pub(super) fn check_strays(
    db: &mut Db,
    after: i64,
    through: i64,
    findings: &mut Findings,
) -> QueryResult<()> {
    let strays: Vec<i64> = sql!(
        "SELECT id FROM wallet_calls c WHERE id > ? AND id <= ?
         AND NOT EXISTS (SELECT 1 FROM stakes WHERE id = c.stake_id AND holder = 'operator')",
        after,
        through
    )
    .load(db)?;
    for id in strays {
        findings.differs(format!("wallet call {id} belongs to no stake of the operator's wallet"));
    }
    Ok(())
}

fn compare(StakeRow { id, status, bet, closing }: &StakeRow) -> Result<(), String> {
    let bet = bet.as_ref().ok_or("has no bet call")?;
    let expected = match (status.as_str(), bet.state.as_str()) {
        ("reserved", "pending") | ("open", "ok") | ("void", "refused") => "none",
        ("settled", "ok") => "withdraw",
        ("refunded", "ok") | ("void", "ok" | "unknown") => "rollback",
        (_, state) => return Err(format!("has a bet call that is {state}")),
    };
    let found = closing.as_ref().map_or("none", |call| &call.action);
    if found != expected {
        return Err(format!("should have the closing call {expected}, but has {found}"));
    }
    let bet_id = bet.transaction_id.parse::<TransactionId>().ok();
    let bet_id = bet_id.filter(|&bet_id| bet_id == bet_id.bet() && bet_id.stake().0 == *id);
    if bet_id
        .is_none_or(|bet_id| closing.iter().any(|call| call.transaction_id != bet_id.closing().to_string()))
    {
        return Err("has a call whose transaction id is not its own".to_owned());
    }
    if !closing.iter().chain([bet]).all(|call| call.mirrors_its_transfer) {
        return Err("has a call that does not match its transfer".to_owned());
    }
    Ok(())
}
