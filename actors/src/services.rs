use std::ops::Deref;
use std::path::Path;

use croupier_ledger::runtime::Sources;
use croupier_ledger::storage::OpenError;
use croupier_ledger::{Kit, Ledger, Tx, WalletError};

use crate::kit::{Game, Games, HostChange};

/// The ledger, and the games that play on it. Cloning it is cheap.
#[derive(Clone)]
pub struct Services {
    ledger: Ledger,
    pub games: Games,
}

impl Services {
    /// # Errors
    /// As for [`Ledger::open`].
    pub async fn open(database: &Path, games: Games, sources: Sources) -> Result<Self, OpenError> {
        Ok(Services { ledger: Ledger::open(database, games.migrations(), sources).await?, games })
    }

    pub fn kit_of(&self, game: &dyn Game) -> Kit {
        self.kit(game.about().scope)
    }

    /// # Errors
    /// Storage fails.
    pub async fn recover_games(&self) -> Result<(), WalletError> {
        for game in self.games.iter() {
            game.recover(&self.kit_of(game)).await?;
        }
        Ok(())
    }

    /// Tells every game of the change that this job makes, once it is committed.
    pub fn announce(&self, tx: &mut Tx, change: HostChange) {
        let services = self.clone();
        tx.after_commit(move || {
            services.games.iter().for_each(|game| game.notice(&services.kit_of(game), change))
        });
    }
}

impl Deref for Services {
    type Target = Ledger;

    fn deref(&self) -> &Ledger {
        &self.ledger
    }
}
