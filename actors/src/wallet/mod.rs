//! The one owner of every balance change.
//!
//! Work is a *job*: a closure that gets a [`Tx`], through which it moves money and writes its game's state.
//! Either all of a job is committed or none of it, and its result arrives only after the commit is on disk.

mod accounts;
mod actor;
pub(crate) mod audit;
mod balances;
pub mod callbacks;
mod cashier;
mod checkpoint;
mod error;
mod gate;
mod halt;
mod history;
mod job;
mod ledger;
mod litestream;
mod open_files;
mod revenue;
pub(crate) mod schema;
mod stakes;
mod tx;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use actix::Arbiter;
use croupier_rules::money::Currency;
use diesel::prelude::*;
use diesel_migrations::EmbeddedMigrations;

pub use accounts::AccountKey;
pub use balances::{Balance, BalanceWatch};
pub use cashier::{CashierError, Order, OrderKind};
pub use error::WalletError;
pub(crate) use error::wraps_wallet_errors;
pub use halt::before_halting;
pub use history::{Transaction, TransactionKind};
pub use job::Pending;
pub use stakes::{Admission, Stake, StakeId, StakeJob, StakeRequest};
pub use tx::Tx;
pub use writer::WriterStats;

use crate::runtime::{Clock, Mailbox, Quota, Registry};
use crate::storage::{OpenError, Readers, installation};
use actor::WalletActor;
use balances::Balances;
use callbacks::{Doorbell, Link};
use job::Job;
use writer::Writer;

/// New requests that may be waiting for a commit.
const MAX_PENDING: usize = 8192;
/// A wallet that takes longer to answer is stuck.
const HEALTHY_ANSWER: Duration = Duration::from_secs(3);

/// The way to the `WalletActor`. Jobs run in the order in which they are handed in.
#[derive(Clone)]
pub struct Wallet {
    mailbox: Mailbox<WalletActor>,
    requests: Quota,
    balances: Balances,
    stats: Arc<WriterStats>,
    readers: Readers,
    /// Set when the operator's wallet holds the real currencies.
    link: Arc<OnceLock<Arc<Link>>>,
    doorbell: Arc<Doorbell>,
    rescue_folder: Arc<OnceLock<PathBuf>>,
}

impl Wallet {
    /// Opens and migrates the database, and starts the actor on a thread of its own.
    pub(crate) fn open(
        path: &Path,
        migrations: EmbeddedMigrations,
        clock: Arc<dyn Clock>,
        registry: &Registry,
    ) -> Result<Self, OpenError> {
        let writer = Writer::open(path, migrations, clock)?;
        let readers = Readers::open(path)?;
        let (balances, stats) = (writer.balances.clone(), writer.stats.clone());
        let (doorbell, rescue_folder) = (writer.doorbell.clone(), writer.rescue_folder.clone());
        let mailbox =
            registry.get_or_start_in(Arbiter::new().handle(), "main", |own| WalletActor::new(writer, own));
        Ok(Wallet {
            mailbox,
            requests: Quota::new(MAX_PENDING),
            balances,
            stats,
            readers,
            link: Arc::default(),
            doorbell,
            rescue_folder,
        })
    }

    /// From now on, if the database's files are deleted or replaced, the wallet saves what it can still read into
    /// this folder and ends the process.
    pub fn guard_files(&self, rescue_folder: PathBuf) {
        _ = self.rescue_folder.set(rescue_folder);
    }

    /// Queues a new request. It is refused as [`WalletError::Busy`], before anything moves, when the queue is full.
    pub fn request<T, E>(&self, job: impl FnOnce(&mut Tx) -> Result<T, E> + Send + 'static) -> Pending<T, E>
    where
        T: Send + 'static,
        E: From<WalletError> + Send + 'static,
    {
        match self.requests.take() {
            Some(place) => self.queue(job::new(job, Some(place))),
            None => {
                self.mailbox.count_refusal();
                Pending::refused(WalletError::Busy)
            }
        }
    }

    /// Queues work that is never refused as busy: a settlement, a timer's move, an actor's load. The caller
    /// keeps these bounded, usually by awaiting each one.
    pub fn submit<T, E>(&self, job: impl FnOnce(&mut Tx) -> Result<T, E> + Send + 'static) -> Pending<T, E>
    where
        T: Send + 'static,
        E: From<WalletError> + Send + 'static,
    {
        self.queue(job::new(job, None))
    }

    /// Takes a stake and records the game's side of it in the same commit, whichever wallet holds the money.
    pub fn stake<J: StakeJob>(&self, request: StakeRequest, job: J) -> Pending<J::Output, J::Error> {
        if let Some(link) = self.link.get().filter(|_| request.account.currency != Currency::DEMO) {
            return link.stake(self, request, job);
        }
        self.request(move |tx| match job.admit(tx)? {
            Admission::Answered(output) => Ok(output),
            Admission::Proceed => {
                let stake = tx.open_stake(&request)?;
                job.record(tx, &stake)
            }
        })
    }

    /// Follows an account's committed balance from now on. `on_change` runs on the wallet's thread, so it may
    /// do no more than wake somebody.
    pub fn watch(&self, account: AccountKey, on_change: impl Fn() + Send + Sync + 'static) -> BalanceWatch {
        self.balances.watch(account, on_change)
    }

    pub fn stats(&self) -> &WriterStats {
        &self.stats
    }

    pub(crate) fn readers(&self) -> &Readers {
        &self.readers
    }

    /// Whether the wallet answers, and can commit. After a failure it tries a small write, so that health comes
    /// back with the disk even when nobody is playing.
    pub async fn is_healthy(&self) -> bool {
        let is_failing = self.stats.is_failing();
        let probe = self.request(move |tx| {
            if is_failing {
                let count = installation::probes.eq(installation::probes + 1);
                diesel::update(installation::table).set(count).execute(tx.db())?;
            }
            Ok::<_, WalletError>(())
        });
        tokio::time::timeout(HEALTHY_ANSWER, probe).await == Ok(Ok(()))
    }

    /// Commits what is queued and closes the database. Later jobs fail.
    pub(crate) async fn close(&self) {
        if let Some(link) = self.link.get() {
            link.stop();
        }
        let (closed, done) = tokio::sync::oneshot::channel();
        self.mailbox.notify(actor::Message::Close(closed));
        _ = done.await;
    }

    fn queue<T, E>(&self, (job, pending): (Box<dyn Job>, Pending<T, E>)) -> Pending<T, E> {
        self.stats.queued.fetch_add(1, Relaxed);
        self.mailbox.notify(actor::Message::Run(job));
        pending
    }
}
