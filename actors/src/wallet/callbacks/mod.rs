//! The operator's own wallet: real money stays on the operator's platform, and each stake becomes a `bet`
//! and one closing call, a `withdraw` or a `rollback`.
//!
//! Invariants: a call is on disk before it leaves, in the commit of the transfer that it makes known; a `bet`
//! leaves once; a closing call is repeated until it is accepted; the writer never waits for the network.

pub(super) mod audit;
mod betting;
mod call;
mod held;
mod holder;
mod ids;
mod log;
mod outages;
mod outbox;
mod pending;
mod sessions;
mod store;
mod turns;

use std::sync::Arc;
use std::time::Duration;

use actix::{Arbiter, ArbiterHandle};

pub use call::{Action, Call, CallState, Code, OperatorWallet, Reply, SessionToken};
pub use held::Verdict;
pub use holder::{Holder, HolderError};
pub use ids::TransactionId;
pub use log::{Attempt, Backlog, LoggedCall, RetryError};
pub(super) use outbox::Doorbell;
pub use pending::{PendingPayment, PendingPayments};

use super::{Tx, Wallet, WalletError};
use crate::Services;
use crate::runtime::Clock;
use outages::Outages;
use turns::Turns;

/// How long a job that must not be lost waits after a failed commit.
const COMMIT_RETRY: Duration = Duration::from_secs(1);

/// The running connection to the operator's wallet.
pub(super) struct Link {
    operator: Arc<dyn OperatorWallet>,
    clock: Arc<dyn Clock>,
    epoch: Arc<str>,
    turns: Turns,
    outages: Outages,
    /// Calls have a thread of their own, so that they take no time from the games' actors.
    thread: ArbiterHandle,
}

impl Link {
    /// Drops the calls in flight. The next start rolls back the bets among them and repeats the payments.
    pub fn stop(&self) {
        self.thread.stop();
    }

    /// Runs a job again and again until it is committed.
    async fn insist<F, T>(&self, wallet: &Wallet, job: F) -> T
    where
        F: FnOnce(&mut Tx) -> Result<T, WalletError> + Clone + Send + 'static,
        T: Send + 'static,
    {
        loop {
            match wallet.submit(job.clone()).await {
                Ok(result) => return result,
                Err(_) => self.pause().await,
            }
        }
    }

    async fn pause(&self) {
        self.clock.sleep_until(self.clock.now() + COMMIT_RETRY).await;
    }
}

impl Services {
    /// Says whose wallet holds the real currencies: the operator's, or with `None` our own. Call it once, before
    /// the games start. Until then closing calls are queued and none is sent.
    ///
    /// # Errors
    /// The other kind of wallet still holds money.
    pub async fn choose_wallet(&self, operator: Option<Arc<dyn OperatorWallet>>) -> Result<(), HolderError> {
        let holder = if operator.is_some() { Holder::Operator } else { Holder::Own };
        self.wallet.submit(move |tx| holder::switch_to(tx, holder)).await?;
        let Some(operator) = operator else { return Ok(()) };
        let owed = self.wallet.submit(|tx| Ok::<_, WalletError>(store::accounts_owed(tx.db())?)).await?;
        let link = self.wallet.link.get_or_init(|| {
            Arc::new(Link {
                operator,
                clock: self.clock.clone(),
                epoch: self.epoch.clone(),
                turns: Turns::new(),
                outages: Outages::new(),
                thread: Arbiter::new().handle(),
            })
        });
        self.wallet.doorbell.ring(owed);
        link.thread.spawn(outbox::run(self.wallet.clone(), link.clone()));
        Ok(())
    }
}
