//! Asks the operator's wallet for a balance again, as after a deposit on its platform.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use croupier_actors::Services;
use croupier_ledger::{AccountKey, PlayerSession, WalletError};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};

use super::{Arrival, Callbacks};
use crate::transport::ApiError;

/// From the end of one call for an account to the beginning of the next.
const INTERVAL: Duration = Duration::from_secs(2);

/// Of the accounts that have a call under way, or had one just now.
#[derive(Default)]
pub(super) struct RefreshQueues(Mutex<HashMap<AccountKey, Weak<Queue>>>);

/// One call at a time, and one request waiting behind it.
struct Queue {
    calling: Semaphore,
    waiting: Semaphore,
}

impl RefreshQueues {
    fn of(&self, account: AccountKey) -> Arc<Queue> {
        let mut queues = self.0.lock();
        queues.get(&account).and_then(Weak::upgrade).unwrap_or_else(|| {
            if queues.len() == queues.capacity() {
                queues.retain(|_, queue| queue.strong_count() > 0);
            }
            let queue = Arc::new(Queue { calling: Semaphore::new(1), waiting: Semaphore::new(1) });
            queues.insert(account, Arc::downgrade(&queue));
            queue
        })
    }
}

impl Callbacks {
    /// Returns at once if another request is waiting, since its call will bring the news.
    pub async fn refresh_balance(
        self: Arc<Self>,
        services: Services,
        account: AccountKey,
        session: PlayerSession,
        game_mode: &'static str,
    ) -> Result<(), ApiError> {
        let (queue, (reply, outcome)) = (self.refreshes.of(account), oneshot::channel());
        // A task of its own, so that a client who hangs up neither loses a new token nor skips the interval.
        actix::spawn(async move {
            let Ok(place) = queue.waiting.try_acquire() else { return };
            let _turn = queue.calling.acquire().await;
            drop(place);
            _ = reply.send(self.ask_again(&services, account, session, game_mode).await);
            tokio::time::sleep(INTERVAL).await;
        });
        outcome.await.unwrap_or(Ok(()))
    }

    /// It uses `init`, which every wallet has.
    async fn ask_again(
        &self,
        services: &Services,
        account: AccountKey,
        session: PlayerSession,
        game_mode: &'static str,
    ) -> Result<(), ApiError> {
        if self.inits.is_half_full() {
            return Err(WalletError::Busy.into());
        }
        let key = session.key();
        let asking = services
            .wallet
            .request(move |tx| Ok::<_, WalletError>((tx.wallet_token(&session)?, tx.open_account(account)?)));
        let (token, before) = asking.await?;
        let arrival = Arrival { token, currency: account.currency, game_mode, is_refresh: true };
        // Only a bet ends a session: a wallet may well take a token in `init` just once.
        let identity = self
            .identify(services, &arrival)
            .await
            .map_err(|_| ApiError::bad_gateway("The casino's wallet did not give the balance"))?;
        services.wallet.request(move |tx| identity.renew(tx, key, account, before)).await
    }
}
