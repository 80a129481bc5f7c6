//! All that a game gets of the ledger. None of it leads to the host's [`Wallet`].

use std::sync::{Arc, OnceLock};

use croupier_rules::money::Currency;

use crate::books::{AccountKey, Admission, BalanceWatch, Currencies, GameTx, StakeJob, StakeRequest};
use crate::error::WalletError;
use crate::outbox::OperatorLink;
use crate::runtime::{Clock, Registry, Seeds};
use crate::storage::{GameScope, Readers};
use crate::writer::{Pending, Wallet};

/// Cloning it is cheap.
#[derive(Clone)]
pub struct Kit {
    pub wallet: GameWallet,
    pub readers: Readers,
    pub currencies: Currencies,
    pub registry: Registry,
    pub clock: Arc<dyn Clock>,
    pub seeds: Arc<dyn Seeds>,
}

/// One game's way to the `WalletActor`. Its methods are those of [`Wallet`], for jobs that get a [`GameTx`].
#[derive(Clone)]
pub struct GameWallet {
    pub(crate) wallet: Wallet,
    pub(crate) operator: Arc<OnceLock<Arc<OperatorLink>>>,
    pub(crate) game: GameScope,
}

impl GameWallet {
    /// Takes a stake and records the game's side of it in the same commit, whichever wallet holds the money.
    pub fn stake<J: StakeJob>(&self, request: StakeRequest, job: J) -> Pending<J::Output, J::Error> {
        let game = self.game;
        if let Some(link) = self.operator.get().filter(|_| request.account.currency != Currency::DEMO) {
            return link.stake(game, request, job);
        }
        self.wallet.request(move |tx| match job.admit(&mut tx.for_game(game))? {
            Admission::Answered(output) => Ok(output),
            Admission::Proceed => {
                let stake = tx.open_stake(game.id, &request)?;
                job.record(&mut tx.for_game(game), &stake)
            }
        })
    }

    pub fn request<T, E>(
        &self,
        job: impl FnOnce(&mut GameTx) -> Result<T, E> + Send + 'static,
    ) -> Pending<T, E>
    where
        T: Send + 'static,
        E: From<WalletError> + Send + 'static,
    {
        let game = self.game;
        self.wallet.request(move |tx| job(&mut tx.for_game(game)))
    }

    pub fn submit<T, E>(
        &self,
        job: impl FnOnce(&mut GameTx) -> Result<T, E> + Send + 'static,
    ) -> Pending<T, E>
    where
        T: Send + 'static,
        E: From<WalletError> + Send + 'static,
    {
        let game = self.game;
        self.wallet.submit(move |tx| job(&mut tx.for_game(game)))
    }

    pub async fn submit_until_committed<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut GameTx) -> Result<T, WalletError> + Clone + Send + 'static,
    ) -> T {
        let game = self.game;
        self.wallet.submit_until_committed(move |tx| job(&mut tx.for_game(game))).await
    }

    pub fn watch(&self, account: AccountKey, on_change: impl Fn() + Send + Sync + 'static) -> BalanceWatch {
        self.wallet.watch(account, on_change)
    }
}
