//! Notices when the operator's wallet comes back, so that the queue need not wait out each payment's back-off.

use std::sync::Arc;
use std::time::Duration;

use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::OperatorLink;
use crate::books::{Call, Reply, RetryError, SessionToken, Tx};
use crate::error::WalletError;
use crate::sql;

/// A failure among successes is no outage, or one bad payment would be repeated after each good call.
const SHORTEST_OUTAGE: Duration = Duration::from_secs(2);
/// In an outage nobody may be betting. So this often, one payment that has waited for the next is tried early.
const PROBE_EVERY: Duration = Duration::from_secs(1);
const PROBE_AFTER: Duration = Duration::from_secs(10);

pub(super) struct Outages {
    down_since: watch::Sender<Option<Timestamp>>,
    /// When the call that ended the last outage was sent.
    ended_at: Mutex<Timestamp>,
}

impl Outages {
    pub fn new() -> Self {
        Outages { down_since: watch::Sender::new(None), ended_at: Mutex::default() }
    }

    /// Whether the wallet came back while a call was waiting for it in vain.
    pub fn ended_between(&self, sent_at: Timestamp, answered_at: Timestamp) -> bool {
        let ended_at = *self.ended_at.lock();
        sent_at < ended_at && ended_at <= answered_at
    }
}

impl OperatorLink {
    pub(super) async fn send(&self, call: &Call, token: &SessionToken) -> Reply {
        let sent_at = self.clock.now();
        let reply = self.operator.send(call, token).await;
        let (outages, now) = (&self.outages, self.clock.now());
        let is_down = reply.agreed() == Err(WalletError::NoAnswer);
        outages.down_since.send_if_modified(|down_since| match *down_since {
            None if is_down && !outages.ended_between(sent_at, now) => down_since.replace(now).is_none(),
            Some(since) if !is_down => {
                if now >= since + SHORTEST_OUTAGE {
                    *outages.ended_at.lock() = sent_at;
                }
                down_since.take().is_some()
            }
            _ => false,
        });
        reply
    }
}

pub(super) async fn follow(link: Arc<OperatorLink>) {
    let (mut down_since, mut last_end) = (link.outages.down_since.subscribe(), Timestamp::default());
    loop {
        let is_down = down_since.borrow_and_update().is_some();
        let ended_at = *link.outages.ended_at.lock();
        if std::mem::replace(&mut last_end, ended_at) != ended_at {
            link.wallet.submit_until_committed(move |tx| retry_those_sent_before(tx, ended_at)).await;
        }
        tokio::select! {
            _ = down_since.changed() => {}
            () = tokio::time::sleep(PROBE_EVERY), if is_down => drop(probe(&link).await),
        }
    }
}

fn retry_those_sent_before(tx: &mut Tx, time: Timestamp) -> Result<(), WalletError> {
    let accounts: Vec<i64> = sql!(
        "UPDATE wallet_calls INDEXED BY wallet_calls_queued SET due_at = ?1
         WHERE due_at IS NOT NULL AND due_at > ?1 AND sent_at < ?2 RETURNING account_id",
        tx.now(),
        time
    )
    .load(tx.ledger_db())?;
    tx.effects.accounts_owed.extend(accounts);
    Ok(())
}

async fn probe(link: &OperatorLink) -> Result<(), RetryError> {
    let retry = link.wallet.submit(|tx| {
        let longest_waiting = sql!(
            "SELECT id FROM wallet_calls INDEXED BY wallet_calls_queued
             WHERE due_at IS NOT NULL AND due_at > ? AND sent_at <= ? ORDER BY sent_at LIMIT 1",
            tx.now(),
            tx.now() - PROBE_AFTER
        );
        let found: Option<i64> = longest_waiting.get_result(tx.db()).optional()?;
        found.map_or(Ok(()), |id| tx.retry_payments(Some(id)).map(drop))
    });
    retry.await
}
