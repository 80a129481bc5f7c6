//! Asks the operator's wallet for a balance again, as after a deposit on its platform.

use std::collections::BTreeMap;
use std::time::Duration;

use croupier_actors::Services;
use croupier_ledger::{AccountKey, PlayerId, PlayerSession, WalletError};
use parking_lot::Mutex;
use tokio::time::Instant;

use super::{Arrival, Callbacks};
use crate::transport::ApiError;

const INTERVAL: Duration = Duration::from_secs(2);

/// When each player's latest call is or was due, until its interval has passed.
#[derive(Default)]
pub(super) struct Turns(Mutex<BTreeMap<PlayerId, Instant>>);

impl Turns {
    /// `None` if a call of the player's is waiting, and so will bring the news.
    fn book(&self, player: PlayerId) -> Option<Instant> {
        let (mut turns, now) = (self.0.lock(), Instant::now());
        turns.retain(|_, turn| *turn + INTERVAL > now);
        let turn = match turns.get(&player) {
            Some(&last) if last > now => return None,
            Some(&last) => last + INTERVAL,
            None => now,
        };
        turns.insert(player, turn);
        Some(turn)
    }
}

impl Callbacks {
    /// It uses `init`, which every wallet has.
    pub async fn refresh_balance(
        &self,
        services: &Services,
        account: AccountKey,
        session: PlayerSession,
        game_mode: &'static str,
    ) -> Result<(), ApiError> {
        let Some(turn) = self.turns.book(account.player) else { return Ok(()) };
        tokio::time::sleep_until(turn).await;
        if self.inits.is_half_full() {
            return Err(WalletError::Busy.into());
        }
        let key = session.key();
        let asking = services
            .wallet
            .request(move |tx| Ok::<_, WalletError>((tx.wallet_token(&session)?, tx.open_account(account)?)));
        let (token, before) = asking.await?;
        let identity =
            self.identify(services, &Arrival { token, currency: account.currency, game_mode }).await;
        // Only a bet ends a session: a wallet may well take a token in `init` just once.
        let identity =
            identity.map_err(|_| ApiError::bad_gateway("The casino's wallet did not give the balance"))?;
        services.wallet.request(move |tx| identity.renew(tx, key, account, before)).await
    }
}
