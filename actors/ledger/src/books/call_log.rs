//! What staff see of the calls, and their retry button.

use std::time::Duration;

use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::call_store::{StoredCall, load_calls};
use super::{Call, CallState, StakeId, TransactionId, Tx};
use crate::error::WalletError;
use crate::storage::{Db, Readers};
use crate::{row, sql, wraps_wallet_errors};

/// A payment that has been queued for this long is stuck, as is one that a wrong clock has dated this far ahead.
const STUCK_AFTER: Duration = Duration::from_secs(5 * 60);

/// A call without its token.
#[derive(Clone, Debug)]
pub struct LoggedCall {
    pub call: Call,
    pub state: CallState,
    pub created_at: Timestamp,
    pub due_at: Option<Timestamp>,
    late_from: Timestamp,
    /// Oldest first. A long series lacks its middle.
    pub attempts: Vec<Attempt>,
}

row! {
    #[derive(Clone, Debug)]
    pub struct Attempt {
        pub number: i64,
        pub sent_at: Timestamp,
        pub answered_at: Timestamp,
        pub reply: String,
    }
}

row! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Backlog {
        pub queued: i64,
        pub stuck: i64,
        /// Not among the queued.
        pub held: i64,
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RetryError {
    #[error("No payment with this id is queued")]
    NotQueued,
    #[error("No payment with this id is held")]
    NotHeld,
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(RetryError);

fn with_attempts(db: &mut Db, calls: Vec<StoredCall>) -> QueryResult<Vec<LoggedCall>> {
    let log = |stored: StoredCall| {
        let attempts = sql!(
            "SELECT number, sent_at, answered_at, reply FROM wallet_attempts WHERE call_id = ? ORDER BY number",
            stored.call.id
        )
        .load(db)?;
        Ok(LoggedCall::new(stored, attempts))
    };
    calls.into_iter().map(log).collect()
}

impl LoggedCall {
    pub(crate) fn new(stored: StoredCall, attempts: Vec<Attempt>) -> Self {
        let StoredCall { call, state, created_at, due_at, late_from, .. } = stored;
        LoggedCall { call, state, created_at, due_at, late_from, attempts }
    }

    pub fn is_stuck(&self, now: Timestamp) -> bool {
        self.due_at.is_some() && (self.late_from <= now - STUCK_AFTER || self.created_at >= now + STUCK_AFTER)
    }

    /// A stake's `bet` and its closing call; nothing for a stake of our own wallet.
    pub fn of_stake(db: &mut Db, stake: StakeId) -> QueryResult<Vec<LoggedCall>> {
        let calls = load_calls!(db, "WHERE c.stake_id = ? ORDER BY c.id", stake)?;
        with_attempts(db, calls)
    }
}

impl TransactionId {
    /// The stake whose bet, closing call or round has this id.
    pub fn find_stake(self, db: &mut Db) -> QueryResult<Option<StakeId>> {
        let calls = load_calls!(db, "WHERE c.stake_id = ?", self.stake())?;
        Ok(calls.iter().any(|stored| stored.call.transaction_id == self.bet()).then(|| self.stake()))
    }
}

impl Readers {
    pub async fn payment_backlog(&self, now: Timestamp) -> Result<Backlog, WalletError> {
        let count = move |db: &mut Db| {
            sql!(
                "SELECT count(*) - count(hold),
                        count(*) FILTER (WHERE hold IS NULL AND (coalesce(waits_until, created_at) <= ? OR created_at >= ?)),
                        count(hold)
                 FROM wallet_calls INDEXED BY wallet_calls_queued WHERE due_at IS NOT NULL",
                now - STUCK_AFTER,
                now + STUCK_AFTER
            )
            .get_result(db)
        };
        self.read(count).await
    }

    /// The oldest queued payments that have failed, or are stuck.
    pub async fn failing_payments(&self, now: Timestamp, limit: u32) -> Result<Vec<LoggedCall>, WalletError> {
        let read = self.read(move |db| {
            let calls = load_calls!(
                db,
                "WHERE c.id IN (SELECT id FROM wallet_calls INDEXED BY wallet_calls_queued
                                WHERE due_at IS NOT NULL AND hold IS NULL
                                  AND (attempts > 0 OR coalesce(waits_until, created_at) <= ?) ORDER BY id LIMIT ?)
                 ORDER BY c.id",
                now - STUCK_AFTER,
                limit
            )?;
            with_attempts(db, calls)
        });
        read.await
    }
}

impl Tx<'_> {
    /// Makes one queued payment due now, or with `None` all of them. Returns how many.
    ///
    /// # Errors
    /// The id names no queued payment.
    pub fn retry_payments(&mut self, id: Option<i64>) -> Result<usize, RetryError> {
        // One that is due already moves too, which tells an attempt under way not to back off.
        let accounts: Vec<i64> = sql!(
            "UPDATE wallet_calls INDEXED BY wallet_calls_queued SET due_at = min(due_at - 1, ?1)
             WHERE due_at IS NOT NULL AND hold IS NULL AND id = coalesce(?2, id) RETURNING account_id",
            self.now(),
            id
        )
        .load(self.ledger_db())?;
        if id.is_some() && accounts.is_empty() {
            return Err(RetryError::NotQueued);
        }
        self.effects.accounts_owed.extend(&accounts);
        Ok(accounts.len())
    }
}
