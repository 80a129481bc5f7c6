//! What became of a transfer or a grant of free bets whose reply never reached the console.
//!
//! Not finding one proves nothing, since the request may still be on its way. Calling it off settles that.

use diesel::prelude::*;
use diesel::sql_types::Bool;
use serde::Serialize;

use crate::Services;
use crate::staff::Author;
use crate::storage::cached;
use crate::wallet::{Tx, WalletError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OrderOutcome {
    Booked,
    Cancelled,
    Unknown,
}

fn outcome(db: &mut SqliteConnection, id: &str) -> QueryResult<OrderOutcome> {
    let found = cached!(
        "SELECT EXISTS (SELECT 1 FROM cancelled_orders WHERE id = ?1),
                EXISTS (SELECT 1 FROM cashier_orders WHERE source = 'console' AND key = ?1)
                    OR EXISTS (SELECT 1 FROM bonuses WHERE bonus_id = ?1)",
        id
    )
    .returning::<(Bool, Bool)>()
    .get_result(db)?;
    Ok(match found {
        (true, _) => OrderOutcome::Cancelled,
        (false, true) => OrderOutcome::Booked,
        (false, false) => OrderOutcome::Unknown,
    })
}

impl Tx<'_> {
    /// # Errors
    /// Storage fails.
    pub fn order_outcome(&mut self, id: &str) -> Result<OrderOutcome, WalletError> {
        Ok(outcome(self.db(), id)?)
    }
}

impl Author {
    /// Calls an order off, unless it has been booked. Returns which of the two holds from now on.
    ///
    /// # Errors
    /// Storage fails.
    pub fn cancel_order(&self, tx: &mut Tx, id: &str) -> Result<OrderOutcome, WalletError> {
        let before = tx.order_outcome(id)?;
        if before != OrderOutcome::Unknown {
            return Ok(before);
        }
        cached!("INSERT INTO cancelled_orders VALUES (?)", id).execute(tx.db())?;
        self.record(tx, "cashier.cancel", &format!("order:{id}"), (), "never booked")?;
        Ok(OrderOutcome::Cancelled)
    }
}

impl Services {
    pub async fn order_outcome(&self, id: String) -> Result<OrderOutcome, WalletError> {
        self.readers().read(move |db| outcome(db, &id)).await
    }
}
