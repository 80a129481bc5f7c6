//! Sends the queued closing calls. Each account that is owed something has a courier, which sends one call at a
//! time: so its balances arrive in order, and however much it is owed it holds one place in the line.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use croupier_rules::time::Timestamp;
use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::{Interval, MissedTickBehavior};

use super::store::{self, Exchange, StoredCall};
use super::{Action, CallState, Code, Link, SessionToken, outages};
use crate::wallet::halt::halt;
use crate::wallet::{Tx, Wallet, WalletError};

/// As many as there may be bets, or a busy server's queue would only grow.
const MAX_IN_FLIGHT: usize = 512;
/// Repeats leave at 500 a second at most, so that a long queue does not knock over a wallet that has just come back.
const REPEAT_EVERY: Duration = Duration::from_millis(2);
const LOOK_FOR_RESUME_EVERY: Duration = Duration::from_millis(250);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(5 * 60);
/// For this long after a bet was sent, a wallet that has not seen it may yet book it.
const BET_MAY_ARRIVE: Duration = Duration::from_secs(10 * 60);

/// How the writer says, without waiting, which accounts have a payment due.
#[derive(Default)]
pub(in crate::wallet) struct Doorbell {
    accounts: Mutex<HashSet<i64>>,
    rung: Notify,
}

impl Doorbell {
    pub fn ring(&self, accounts: Vec<i64>) {
        if !accounts.is_empty() {
            self.accounts.lock().extend(accounts);
            self.rung.notify_one();
        }
    }
}

pub(super) async fn run(wallet: Wallet, link: Arc<Link>) {
    while wallet.submit(|tx| Ok::<_, WalletError>(tx.awaits_resume_after_restore()?)).await != Ok(false) {
        tokio::time::sleep(LOOK_FOR_RESUME_EVERY).await;
    }
    link.thread.spawn(outages::follow(wallet.clone(), link.clone()));
    let mut repeats = tokio::time::interval(REPEAT_EVERY);
    repeats.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let repeats = Arc::new(tokio::sync::Mutex::new(repeats));
    let places = Arc::new(Semaphore::new(MAX_IN_FLIGHT));
    let (mut wakers, mut couriers) = (HashMap::<i64, watch::Sender<()>>::new(), JoinSet::<Courier>::new());
    loop {
        tokio::select! {
            () = wallet.doorbell.rung.notified() => {
                for account_id in std::mem::take(&mut *wallet.doorbell.accounts.lock()) {
                    let waker = wakers.entry(account_id).or_insert_with(|| {
                        let (waker, news) = watch::channel(());
                        let (wallet, link, places) = (wallet.clone(), link.clone(), places.clone());
                        couriers.spawn(Courier { wallet, link, places, repeats: repeats.clone(), account_id, news }.run());
                        waker
                    });
                    waker.send_replace(());
                }
            }
            Some(ended) = couriers.join_next() => match ended {
                // A payment was queued just as its courier had found none.
                Ok(courier) if courier.news.has_changed().unwrap_or(false) => _ = couriers.spawn(courier.run()),
                Ok(courier) => _ = wakers.remove(&courier.account_id),
                Err(failure) if failure.is_panic() => halt("the wallet's outbox failed"),
                Err(_) => return,
            }
        }
    }
}

struct Courier {
    wallet: Wallet,
    link: Arc<Link>,
    places: Arc<Semaphore>,
    repeats: Arc<tokio::sync::Mutex<Interval>>,
    account_id: i64,
    news: watch::Receiver<()>,
}

impl Courier {
    /// Ends when the account is owed nothing.
    async fn run(mut self) -> Courier {
        loop {
            let place = self.places.clone().acquire_owned().await;
            self.news.mark_unchanged();
            let (account_id, lapses) = (self.account_id, self.link.clock.lapses());
            let mut lapses_seen = lapses.count();
            // As a job it finds its pages cached, whereas every commit empties a reader's cache. It also
            // fails while commits do, when the reply could not be recorded anyway.
            let next =
                self.wallet.submit(move |tx| Ok::<_, WalletError>(store::next_payment(tx.db(), account_id)?));
            match next.await {
                Ok(None) => return self,
                Ok(Some(payment)) => {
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
                Err(_) => {
                    drop(place);
                    self.link.pause().await;
                }
            }
        }
    }

    /// Returns whether the account was owed nothing more once the reply was recorded.
    async fn send(&self, payment: StoredCall) -> bool {
        let StoredCall { call, account_id, token, attempts, bet_sent_at, .. } = payment;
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
        let exchange =
            Exchange { call_id: call.id, account_id, number, sent_at, answered_at, reply, state, due_at };
        let record = move |tx: &mut Tx| {
            exchange.record(tx)?;
            if awaits_bet {
                store::expect_to_wait(tx.db(), exchange.call_id, bet_cannot_arrive_at)?;
            }
            Ok(!store::is_owed(tx.db(), account_id)?)
        };
        self.link.insist(&self.wallet, record).await
    }
}

/// No back-off is longer than [`LONGEST_RETRY`], so a later time means that the clock has been set back.
fn must_wait(now: Timestamp, due: Timestamp) -> bool {
    now < due && due <= now + LONGEST_RETRY
}

fn next_attempt(now: Timestamp, failures: u32) -> Timestamp {
    now + FIRST_RETRY.saturating_mul(2_u32.saturating_pow(failures - 1)).min(LONGEST_RETRY)
}
