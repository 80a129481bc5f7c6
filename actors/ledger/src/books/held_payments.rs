//! Closing calls that a restore made. The lost server may have closed the same bets in another way, and a wallet that
//! keys on action and id would book both. So none is sent until staff have held it against the wallet's books.

use super::call_store::load_calls;
use super::{LoggedCall, RetryError, Tx};
use crate::error::WalletError;
use crate::sql;
use crate::storage::Readers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The wallet has the bet open, so the call is sent.
    Release,
    /// The wallet has closed the bet already, so it never is.
    Drop,
}

impl Readers {
    /// The oldest first.
    pub async fn held_payments(&self, limit: u32) -> Result<Vec<LoggedCall>, WalletError> {
        let read = self.read(move |db| {
            load_calls!(
                db,
                "WHERE c.id IN (SELECT id FROM wallet_calls INDEXED BY wallet_calls_queued
                                WHERE due_at IS NOT NULL AND hold = 'held' ORDER BY id LIMIT ?)
                 ORDER BY c.id",
                limit
            )
        });
        Ok(read.await?.into_iter().map(|call| LoggedCall::new(call, Vec::new())).collect())
    }
}

impl Tx<'_> {
    /// Decides on one held payment, or with `None` on all of them. Returns how many.
    ///
    /// # Errors
    /// The id names no held payment.
    pub fn decide_payments(&mut self, id: Option<i64>, verdict: Verdict) -> Result<usize, RetryError> {
        let accounts: Vec<i64> = match verdict {
            Verdict::Release => sql!(
                "UPDATE wallet_calls INDEXED BY wallet_calls_queued SET hold = NULL, due_at = ?1, waits_until = ?1
                 WHERE due_at IS NOT NULL AND hold = 'held' AND id = coalesce(?2, id) RETURNING account_id",
                self.now(),
                id
            )
            .load(self.ledger_db())?,
            Verdict::Drop => sql!(
                "UPDATE wallet_calls INDEXED BY wallet_calls_queued
                 SET hold = 'dropped', state = 'refused', due_at = NULL, token = NULL
                 WHERE due_at IS NOT NULL AND hold = 'held' AND id = coalesce(?, id) RETURNING account_id",
                id
            )
            .load(self.ledger_db())?,
        };
        if id.is_some() && accounts.is_empty() {
            return Err(RetryError::NotHeld);
        }
        self.effects.accounts_owed.extend(&accounts);
        Ok(accounts.len())
    }
}
