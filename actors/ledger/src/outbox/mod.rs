//! The operator's own wallet: real money stays on the operator's platform, and each stake becomes a `bet`
//! and one closing call, a `withdraw` or a `rollback`.
//!
//! Invariants: a call is on disk before it leaves, in the commit of the transfer that it makes known; a `bet`
//! leaves once; a closing call is repeated until it is accepted; the writer never waits for the network.

mod bet_queue;
mod betting;
mod outages;
mod payments;

use std::sync::Arc;

use actix::{Arbiter, ArbiterHandle};

use crate::books::{OperatorWallet, call_store};
use crate::error::WalletError;
use crate::runtime::Clock;
use crate::writer::Wallet;
use bet_queue::BetQueue;
use outages::Outages;

/// The running connection to the operator's wallet.
pub(crate) struct OperatorLink {
    wallet: Wallet,
    operator: Arc<dyn OperatorWallet>,
    clock: Arc<dyn Clock>,
    epoch: Arc<str>,
    bets: BetQueue,
    outages: Outages,
    /// Calls have a thread of their own, so that they take no time from the games' actors.
    thread: ArbiterHandle,
}

impl OperatorLink {
    /// Begins to send what is queued.
    pub async fn start(
        wallet: Wallet,
        operator: Arc<dyn OperatorWallet>,
        clock: Arc<dyn Clock>,
        epoch: Arc<str>,
    ) -> Result<Arc<Self>, WalletError> {
        let owed = wallet.submit(|tx| Ok::<_, WalletError>(call_store::accounts_owed(tx.db())?)).await?;
        wallet.accounts_owed.add(owed);
        let (bets, outages, thread) = (BetQueue::new(), Outages::new(), Arbiter::new().handle());
        let link = Arc::new(OperatorLink { wallet, operator, clock, epoch, bets, outages, thread });
        link.thread.spawn(payments::run(link.clone()));
        Ok(link)
    }

    /// Drops the calls in flight. The next start rolls back the bets among them and repeats the payments.
    pub fn stop(&self) {
        self.thread.stop();
    }
}
