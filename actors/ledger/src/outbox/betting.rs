//! Takes a stake from the operator's wallet: one job reserves it, the `bet` is sent, and another job confirms
//! or voids it.

use std::sync::Arc;

use super::OperatorLink;
use crate::books::call_store::{self, CallAttempt, StoredCall};
use crate::books::{
    Admission, CallState, SessionToken, Stake, StakeJob, StakeRequest, TransactionId, Tx, operator_sessions,
};
use crate::error::WalletError;
use crate::storage::GameScope;
use crate::writer::Pending;

struct Reservation {
    request: StakeRequest,
    stake: Stake,
    bet: StoredCall,
    token: SessionToken,
}

enum Opening<J: StakeJob> {
    Reserved(J, Box<Reservation>),
    Answered(J::Output),
}

impl OperatorLink {
    /// The work is a task of its own, and so goes on to its end whatever becomes of the caller.
    pub fn stake<J: StakeJob>(
        self: &Arc<Self>,
        game: GameScope,
        request: StakeRequest,
        job: J,
    ) -> Pending<J::Output, J::Error> {
        let Some(place) = self.bets.join(request.account) else { return self.wallet.refuse_as_busy() };
        let (link, (reply, pending)) = (self.clone(), Pending::channel());
        self.thread.spawn(async move {
            let answer = move |outcome| _ = reply.send(outcome);
            match link.bets.wait(&place).await {
                Some(_turn) => link.take(game, request, job, answer).await,
                None => answer(Err(WalletError::Busy.into())),
            }
        });
        pending
    }

    async fn take<J: StakeJob>(
        &self,
        game: GameScope,
        request: StakeRequest,
        job: J,
        answer: impl FnOnce(Result<J::Output, J::Error>),
    ) {
        let (wallet, epoch) = (&self.wallet, self.epoch.clone());
        let opening = wallet.request(move |tx| match job.admit(&mut tx.for_game(game))? {
            Admission::Answered(output) => Ok(Opening::Answered(output)),
            Admission::Proceed => Ok(Opening::Reserved(job, Box::new(reserve(tx, game, request, &epoch)?))),
        });
        let (job, reservation) = match opening.await {
            Ok(Opening::Reserved(job, reservation)) => (job, reservation),
            Ok(Opening::Answered(output)) => return answer(Ok(output)),
            Err(error) => return answer(Err(error)),
        };

        let (stake, attempt) = (reservation.stake, self.send_bet(&reservation).await);
        let outcome = match attempt.reply.agreed() {
            Err(refusal) => Err(refusal.into()),
            Ok(()) => {
                let attempt = attempt.clone();
                match wallet.submit(move |tx| confirm(tx, game, job, &reservation, &attempt)).await {
                    Ok(outcome) => return answer(Ok(outcome)),
                    Err(error) => Err(error),
                }
            }
        };

        // Whether the wallet, the game or the disk said no, the stake must not stay reserved.
        let void = move |tx: &mut Tx| {
            attempt.record(tx)?;
            tx.void(game.id, stake.id)
        };
        let voided = wallet.submit(void.clone()).await;
        answer(outcome);
        if voided.is_err() {
            wallet.submit_until_committed(void).await;
        }
    }

    async fn send_bet(&self, Reservation { bet, token, .. }: &Reservation) -> CallAttempt {
        let sent_at = self.clock.now();
        let reply = self.send(&bet.call, token).await;
        let state = match reply.agreed() {
            Ok(()) => CallState::Ok,
            Err(WalletError::NoAnswer) => CallState::Unknown,
            Err(_) => CallState::Refused,
        };
        if state == CallState::Unknown {
            let transaction = bet.call.transaction_id;
            tracing::warn!(%transaction, reply = ?reply.summary, "a bet's outcome is unknown; rolling it back");
        }
        let (call_id, account_id, answered_at) = (bet.call.id, bet.account_id, self.clock.now());
        CallAttempt { call_id, account_id, number: 1, sent_at, answered_at, reply, state, due_at: None }
    }
}

fn reserve(
    tx: &mut Tx,
    game: GameScope,
    request: StakeRequest,
    epoch: &str,
) -> Result<Reservation, WalletError> {
    let (stake, transfer) = tx.reserve(game.id, &request)?;
    let account_id = tx.account(request.account)?.id;
    let token = operator_sessions::token(tx.ledger_db(), request.session.as_ref())?;
    let bet = call_store::open_bet(tx, transfer, account_id, TransactionId::of_bet(epoch, stake.id), &token)?;
    Ok(Reservation { request, stake, bet, token })
}

fn confirm<J: StakeJob>(
    tx: &mut Tx,
    game: GameScope,
    job: J,
    Reservation { request, stake, .. }: &Reservation,
    attempt: &CallAttempt,
) -> Result<J::Output, J::Error> {
    attempt.record(tx).map_err(WalletError::from)?;
    match job.admit(&mut tx.for_game(game))? {
        Admission::Answered(output) => {
            tx.void(game.id, stake.id)?;
            Ok(output)
        }
        Admission::Proceed => {
            tx.confirm(stake.id, request)?;
            job.record(&mut tx.for_game(game), stake)
        }
    }
}
