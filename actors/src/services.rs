use std::path::Path;
use std::sync::Arc;

use diesel::prelude::*;
use diesel_migrations::EmbeddedMigrations;

use crate::currencies::Currencies;
use crate::runtime::{Clock, Registry, Seeds, Sources};
use crate::storage::{self, OpenError, Readers, installation};
use crate::wallet::{Wallet, WalletError};

/// What every game is built on. Cloning it is cheap.
#[derive(Clone)]
pub struct Services {
    pub wallet: Wallet,
    pub currencies: Currencies,
    pub registry: Registry,
    pub clock: Arc<dyn Clock>,
    pub seeds: Arc<dyn Seeds>,
    /// Random text that tells this database from every other, and from a restored copy of itself.
    pub epoch: Arc<str>,
}

impl Services {
    /// Opens the database, creating and migrating it as needed, and starts the wallet. Call it inside an
    /// actix system.
    ///
    /// # Errors
    /// The database cannot be opened, migrated or read.
    pub async fn open(
        database: &Path,
        migrations: EmbeddedMigrations,
        sources: Sources,
    ) -> Result<Self, OpenError> {
        let Sources { clock, seeds } = sources;
        let registry = Registry::new(clock.clone());
        let wallet = Wallet::open(database, migrations, clock.clone(), &registry)?;
        let currencies = Currencies::default();
        let to_load = currencies.clone();
        let recover = wallet.submit(move |tx| {
            tx.void_all_reserved()?;
            to_load.reload(tx)?;
            Ok::<_, WalletError>(storage::epoch(tx.db())?)
        });
        let epoch = recover.await?.into();
        Ok(Services { wallet, currencies, registry, clock, seeds, epoch })
    }

    /// Keeps the operator's id in the database too, for a restore from a replica.
    ///
    /// # Errors
    /// Storage fails.
    pub async fn record_operator_id(&self, id: String) -> Result<(), WalletError> {
        let record = self.wallet.submit(move |tx| {
            let outdated = installation::table.filter(installation::operator_id.is_not(&id));
            diesel::update(outdated).set(installation::operator_id.eq(&id)).execute(tx.db())?;
            Ok(())
        });
        record.await
    }

    /// Commits the queued work and closes the database.
    pub async fn close(&self) {
        self.wallet.close().await;
        self.registry.clear();
    }

    pub(crate) fn readers(&self) -> &Readers {
        self.wallet.readers()
    }
}
