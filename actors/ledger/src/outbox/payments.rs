//! Sends the queued closing calls. Each account that is owed something has a sender, which sends one call at a
//! time: so its balances arrive in order, and however much it is owed it holds one place in the line.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use croupier_rules::time::Timestamp;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::{Interval, MissedTickBehavior};

use super::{OperatorLink, outages};
use crate::books::call_store::{self, CallAttempt, StoredCall};
use crate::books::{Action, CallState, Code, SessionToken, Tx};
use crate::error::WalletError;
use crate::writer::halt;

/// As many as there may be bets, or a busy server's queue would only grow.
const MAX_IN_FLIGHT: usize = 512;
/// Repeats leave at 500 a second at most, so that a long queue does not knock over a wallet that has just come back.
const REPEAT_EVERY: Duration = Duration::from_millis(2);
const LOOK_FOR_RESUME_EVERY: Duration = Duration::from_millis(250);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(5 * 60);
/// For this long after a bet was sent, a wallet that has not seen it may yet book it.
const BET_MAY_ARRIVE: Duration = Duration::from_secs(10 * 60);

pub(super) async fn run(link: Arc<OperatorLink>) {
    let wallet = &link.wallet;
    while wallet.submit(|tx| Ok::<_, WalletError>(tx.awaits_resume_after_restore()?)).await != Ok(false) {
        tokio::time::sleep(LOOK_FOR_RESUME_EVERY).await;
    }
    link.thread.spawn(outages::follow(link.clone()));
    let mut repeats = tokio::time::interval(REPEAT_EVERY);
    repeats.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let repeats = Arc::new(tokio::sync::Mutex::new(repeats));
    let places = Arc::new(Semaphore::new(MAX_IN_FLIGHT));
    let (mut wakers, mut senders) =
        (HashMap::<i64, watch::Sender<()>>::new(), JoinSet::<AccountSender>::new());
    loop {
        tokio::select! {
            owed = wallet.accounts_owed.take() => {
                for account_id in owed {
                    let waker = wakers.entry(account_id).or_insert_with(|| {
                        let (waker, news) = watch::channel(());
                        let (link, places, repeats) = (link.clone(), places.clone(), repeats.clone());
                        senders.spawn(AccountSender { link, places, repeats, account_id, news }.run());
                        waker
                    });
                    waker.send_replace(());
                }
            }
            Some(ended) = senders.join_next() => match ended {
                // A payment was queued just as its sender had found none.
                Ok(sender) if sender.news.has_changed().unwrap_or(false) => _ = senders.spawn(sender.run()),
                Ok(sender) => _ = wakers.remove(&sender.account_id),
                Err(failure) if failure.is_panic() => halt("the wallet's outbox failed"),
                Err(_) => return,
            }
        }
    }
}

struct AccountSender {
    link: Arc<OperatorLink>,
    places: Arc<Semaphore>,
    repeats: Arc<tokio::sync::Mutex<Interval>>,
    account_id: i64,
    news: watch::Receiver<()>,
}

impl AccountSender {
    /// Ends when the account is owed nothing.
    async fn run(mut self) -> AccountSender {
        loop {
            let place = self.places.clone().acquire_owned().await;
            self.news.mark_unchanged();
            let (account_id, lapses) = (self.account_id, self.link.clock.lapses());
            let mut lapses_seen = lapses.count();
            // As a job it finds its pages cached, whereas every commit empties a reader's cache. It also
            // fails while commits do, when the reply could not be recorded anyway.
            let next = move |tx: &mut Tx| Ok(call_store::next_payment(tx.db(), account_id)?);
            let Some(payment) = self.link.wallet.submit_until_committed(next).await else { return self };
            match payment.due_at.filter(|&due| must_wait(self.link.clock.now(), due)) {
                None if self.send(payment).await => return self,
                None => {}
                Some(due) => {
                    drop(place);
                    tokio::select! {
                        () = self.link.clock.sleep_until(due) => {}
                        _ = lapses.next(&mut lapses_seen) => {}
                        Ok(()) = self.news.changed() => {}
                    }
                }
            }
        }
    }

    /// Returns whether the account was owed nothing more once the reply was recorded.
    async fn send(&self, payment: StoredCall) -> bool {
        let StoredCall { call, account_id, token, attempts, bet_sent_at, due_at: was_due_at, .. } = payment;
        if attempts > 0 {
            self.repeats.lock().await.tick().await;
        }
        let (token, sent_at) = (token.unwrap_or(SessionToken(String::new())), self.link.clock.now());
        let reply = self.link.send(&call, &token).await;
        let (number, answered_at) = (attempts.saturating_add(1), self.link.clock.now());
        let failures = if self.link.outages.ended_between(sent_at, answered_at) { 1 } else { number };
        let (retry_at, bet_cannot_arrive_at) =
            (next_attempt(answered_at, failures), bet_sent_at + BET_MAY_ARRIVE);
        let (state, due_at) = match (reply.code, call.action) {
            (Some(Code::Ok), _) => (CallState::Ok, None),
            (Some(Code::DebitTransactionNotFound), Action::Rollback) if sent_at >= bet_cannot_arrive_at => {
                (CallState::NotFound, None)
            }
            (Some(Code::DebitTransactionNotFound), Action::Rollback) => {
                (CallState::Pending, Some(retry_at.min(bet_cannot_arrive_at)))
            }
            _ => (CallState::Pending, Some(retry_at)),
        };
        let awaits_bet =
            (reply.code, call.action) == (Some(Code::DebitTransactionNotFound), Action::Rollback);
        if state != CallState::Ok {
            let (action, transaction) = (call.action.name(), call.transaction_id);
            let will_retry = due_at.is_some();
            tracing::warn!(action, %transaction, attempt = number, will_retry, reply = ?reply.summary, "a payment was not accepted");
        }
        let attempt =
            CallAttempt { call_id: call.id, account_id, number, sent_at, answered_at, reply, state, due_at };
        let record = move |tx: &mut Tx| {
            let mut attempt = attempt.clone();
            // Somebody asked for a retry while this attempt was under way.
            if due_at.is_some() && call_store::due_at(tx.db(), attempt.call_id)? != was_due_at {
                attempt.due_at = Some(tx.now());
            }
            attempt.record(tx)?;
            if awaits_bet {
                call_store::expect_to_wait(tx.ledger_db(), attempt.call_id, bet_cannot_arrive_at)?;
            }
            Ok(!call_store::is_owed(tx.ledger_db(), account_id)?)
        };
        self.link.wallet.submit_until_committed(record).await
    }
}

/// No back-off is longer than [`LONGEST_RETRY`], so a later time means that the clock has been set back.
fn must_wait(now: Timestamp, due: Timestamp) -> bool {
    now < due && due <= now + LONGEST_RETRY
}

fn next_attempt(now: Timestamp, failures: u32) -> Timestamp {
    now + FIRST_RETRY.saturating_mul(2_u32.saturating_pow(failures - 1)).min(LONGEST_RETRY)
}
