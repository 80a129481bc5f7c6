//! Takes a stake from the operator's wallet: one job reserves it, the `bet` is sent, and another job confirms
//! or voids it.

use std::sync::Arc;

use super::store::{self, Exchange, StoredCall};
use super::{CallState, Holder, Link, SessionToken, TransactionId, sessions};
use crate::wallet::{Admission, Pending, Stake, StakeJob, StakeRequest, Tx, Wallet, WalletError};

struct Reservation {
    stake: Stake,
    bet: StoredCall,
    token: SessionToken,
}

enum Opening<J: StakeJob> {
    Reserved(J, Box<Reservation>),
    Answered(J::Output),
}

impl Link {
    /// The work is a task of its own, and so goes on to its end whatever becomes of the caller.
    pub fn stake<J: StakeJob>(
        self: &Arc<Self>,
        wallet: &Wallet,
        request: StakeRequest,
        job: J,
    ) -> Pending<J::Output, J::Error> {
        let Some(ticket) = self.turns.join(request.account) else {
            wallet.mailbox.count_refusal();
            return Pending::refused(WalletError::Busy);
        };
        let (link, wallet, (reply, pending)) = (self.clone(), wallet.clone(), Pending::channel());
        self.thread.spawn(async move {
            let answer = move |outcome| _ = reply.send(outcome);
            match link.turns.wait(&ticket).await {
                Some(_turn) => link.take(&wallet, request, job, answer).await,
                None => answer(Err(WalletError::Busy.into())),
            }
        });
        pending
    }

    async fn take<J: StakeJob>(
        &self,
        wallet: &Wallet,
        request: StakeRequest,
        job: J,
        answer: impl FnOnce(Result<J::Output, J::Error>),
    ) {
        let epoch = self.epoch.clone();
        let opening = wallet.request(move |tx| match job.admit(tx)? {
            Admission::Answered(output) => Ok(Opening::Answered(output)),
            Admission::Proceed => Ok(Opening::Reserved(job, Box::new(reserve(tx, &request, &epoch)?))),
        });
        let (job, reservation) = match opening.await {
            Ok(Opening::Reserved(job, reservation)) => (job, reservation),
            Ok(Opening::Answered(output)) => return answer(Ok(output)),
            Err(error) => return answer(Err(error)),
        };

        let (stake, exchange) = (reservation.stake, self.send_bet(&reservation).await);
        let outcome = match exchange.reply.agreed() {
            Err(refusal) => Err(refusal.into()),
            Ok(()) => {
                let exchange = exchange.clone();
                match wallet.submit(move |tx| confirm(tx, job, &stake, &exchange)).await {
                    Ok(outcome) => return answer(Ok(outcome)),
                    Err(error) => Err(error),
                }
            }
        };

        // Whether the wallet, the game or the disk said no, the stake must not stay reserved.
        let void = move |tx: &mut Tx| {
            exchange.record(tx)?;
            tx.void(stake.id)
        };
        let voided = wallet.submit(void.clone()).await;
        answer(outcome);
        if voided.is_err() {
            self.insist(wallet, void).await;
        }
    }

    async fn send_bet(&self, Reservation { bet, token, .. }: &Reservation) -> Exchange {
        let sent_at = self.clock.now();
        let reply = self.send(&bet.call, token).await;
        let state = match reply.agreed() {
            Ok(()) => CallState::Ok,
            Err(WalletError::NoAnswer) => CallState::Unknown,
            Err(_) => CallState::Refused,
        };
        if state == CallState::Unknown {
            let transaction = bet.call.transaction_id;
            tracing::warn!(%transaction, reply = ?reply.summary, "a bet's fate is unknown; rolling it back");
        }
        let (call_id, account_id, answered_at) = (bet.call.id, bet.account_id, self.clock.now());
        Exchange { call_id, account_id, number: 1, sent_at, answered_at, reply, state, due_at: None }
    }
}

fn reserve(tx: &mut Tx, request: &StakeRequest, epoch: &str) -> Result<Reservation, WalletError> {
    let (stake, transfer) = tx.take(request, Holder::Operator, "reserved")?;
    let account_id = tx.account(request.account)?.id;
    let token = sessions::token(tx.db(), request.session.as_ref())?;
    let bet = store::open_bet(tx, transfer, account_id, TransactionId::of_bet(epoch, stake.id), &token)?;
    Ok(Reservation { stake, bet, token })
}

fn confirm<J: StakeJob>(
    tx: &mut Tx,
    job: J,
    stake: &Stake,
    exchange: &Exchange,
) -> Result<J::Output, J::Error> {
    exchange.record(tx).map_err(WalletError::from)?;
    match job.admit(tx)? {
        Admission::Answered(output) => {
            tx.void(stake.id)?;
            Ok(output)
        }
        Admission::Proceed => {
            tx.confirm(stake.id)?;
            job.record(tx, stake)
        }
    }
}
