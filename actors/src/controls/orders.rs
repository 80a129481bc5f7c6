//! What became of a transfer or a grant of free bets whose reply never reached the console.
//!
//! Not finding one proves nothing, since the request may still be on its way. Calling it off settles that.

use croupier_ledger::storage::Db;
use croupier_ledger::{Author, Tx, WalletError, sql};
use diesel::prelude::*;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OrderOutcome {
    Booked,
    Cancelled,
    Unknown,
}

/// # Errors
/// Storage fails.
pub fn order_outcome(db: &mut Db, id: &str) -> QueryResult<OrderOutcome> {
    let found = sql!(
        "SELECT EXISTS (SELECT 1 FROM cancelled_orders WHERE id = ?1),
                EXISTS (SELECT 1 FROM cashier_orders WHERE source = 'console' AND key = ?1)
                    OR EXISTS (SELECT 1 FROM bonuses WHERE bonus_id = ?1)",
        id
    )
    .get_result(db)?;
    Ok(match found {
        (true, _) => OrderOutcome::Cancelled,
        (false, true) => OrderOutcome::Booked,
        (false, false) => OrderOutcome::Unknown,
    })
}

/// Calls an order off, unless it has been booked. Returns which of the two holds from now on.
///
/// # Errors
/// Storage fails.
pub fn cancel_order(tx: &mut Tx, author: &Author, id: &str) -> Result<OrderOutcome, WalletError> {
    let before = order_outcome(tx.db(), id)?;
    if before != OrderOutcome::Unknown {
        return Ok(before);
    }
    sql!("INSERT INTO cancelled_orders VALUES (?)", id).execute(tx.db())?;
    author.record(tx, "cashier.cancel", &format!("order:{id}"), (), "never booked")?;
    Ok(OrderOutcome::Cancelled)
}
