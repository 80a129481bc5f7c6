//! Opening and closing the whole.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use crate::books::{Currencies, Holder, HolderError, OperatorWallet, holder, restores};
use crate::error::WalletError;
use crate::game::{GameWallet, Kit};
use crate::outbox::OperatorLink;
use crate::runtime::{Clock, Registry, Seeds, Sources};
use crate::sql;
use crate::storage::{self, GameScope, Migrations, OpenError, Readers};
use crate::writer::Wallet;

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const SET_ASIDE_PER_RETRY: u32 = 200;

/// What the host works with. Cloning it is cheap.
#[derive(Clone)]
pub struct Ledger {
    pub wallet: Wallet,
    pub readers: Readers,
    pub currencies: Currencies,
    pub registry: Registry,
    pub clock: Arc<dyn Clock>,
    pub seeds: Arc<dyn Seeds>,
    /// Random text that tells this database from every other, and from a restored copy of itself.
    pub epoch: Arc<str>,
    /// Set when the operator's wallet holds the real currencies.
    operator: Arc<OnceLock<Arc<OperatorLink>>>,
}

/// What a backup says of itself.
pub struct Restored {
    /// The last moment that it knew of.
    pub through: Option<Timestamp>,
    pub operator_id: Option<String>,
}

impl Ledger {
    /// Opens the database, creating and migrating it as needed, and starts the wallet. Call it inside an
    /// actix system.
    ///
    /// # Errors
    /// The database cannot be opened, migrated or read.
    pub async fn open(database: &Path, migrations: &Migrations, sources: Sources) -> Result<Self, OpenError> {
        let Sources { clock, seeds } = sources;
        let registry = Registry::new(clock.clone());
        let wallet = Wallet::open(database, migrations, clock.clone(), &registry)?;
        let (readers, currencies) = (Readers::open(database)?, Currencies::default());
        let to_load = currencies.clone();
        let recover = wallet.submit(move |tx| {
            tx.retry_set_aside(SET_ASIDE_PER_RETRY)?;
            tx.void_all_reserved()?;
            to_load.reload(tx)?;
            Ok::<_, WalletError>(storage::epoch(tx.db())?)
        });
        let epoch = recover.await?.into();
        actix::spawn(keep_retrying_set_aside(wallet.clone()));
        Ok(Ledger { wallet, readers, currencies, registry, clock, seeds, epoch, operator: Arc::default() })
    }

    /// Makes a backup a database of its own, whose ids and epoch no server has used. It comes before [`Self::open`],
    /// which already gives back the reserved stakes.
    ///
    /// # Errors
    /// Storage fails.
    pub fn start_afresh(
        database: &Path,
        migrations: &Migrations,
        now: Timestamp,
    ) -> Result<Restored, OpenError> {
        let mut db = storage::open_for_writing(database, migrations)?;
        migrations.run(&mut db)?;
        let through = restores::start_afresh(&mut db, now)?;
        Ok(Restored {
            through,
            operator_id: sql!("SELECT operator_id FROM installation").get_result(&mut db)?,
        })
    }

    /// Says whose wallet holds the real currencies: the operator's, or with `None` our own. Call it once, before
    /// the games start. Until then closing calls are queued and none is sent.
    ///
    /// # Errors
    /// The other kind of wallet still holds money.
    pub async fn choose_wallet(&self, operator: Option<Arc<dyn OperatorWallet>>) -> Result<(), HolderError> {
        let holder = if operator.is_some() { Holder::Operator } else { Holder::Own };
        self.wallet.submit(move |tx| holder::switch_to(tx, holder)).await?;
        if let Some(operator) = operator {
            let link =
                OperatorLink::start(self.wallet.clone(), operator, self.clock.clone(), self.epoch.clone());
            _ = self.operator.set(link.await?);
        }
        Ok(())
    }

    /// All that one game gets.
    pub fn kit(&self, game: GameScope) -> Kit {
        let Ledger { wallet, readers, currencies, registry, clock, seeds, operator, .. } = self.clone();
        Kit { wallet: GameWallet { wallet, operator, game }, readers, currencies, registry, clock, seeds }
    }

    /// Keeps the operator's id in the database too, for a restore from a replica.
    ///
    /// # Errors
    /// Storage fails.
    pub async fn record_operator_id(&self, id: String) -> Result<(), WalletError> {
        let record = self.wallet.submit(move |tx| {
            sql!("UPDATE installation SET operator_id = ?1 WHERE operator_id IS NOT ?1", &id)
                .execute(tx.ledger_db())?;
            Ok(())
        });
        record.await
    }

    /// Commits the queued work and closes the database.
    pub async fn close(&self) {
        self.operator.get().inspect(|link| link.stop());
        self.wallet.close().await;
        self.registry.clear();
    }
}

/// A try that leaves any stake aside leads to the next.
async fn keep_retrying_set_aside(wallet: Wallet) {
    let mut pause = SHORTEST_PAUSE;
    loop {
        wallet.set_aside.notified().await;
        tokio::time::sleep(pause).await;
        let is_clear = wallet.submit_until_committed(|tx| tx.retry_set_aside(SET_ASIDE_PER_RETRY)).await;
        pause = if is_clear { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(pause * 2) };
    }
}
