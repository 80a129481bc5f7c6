//! The one owner of every balance change: the `WalletActor`, and the way to it.

mod accounts_owed;
mod actor;
mod batches;
mod checkpoint;
mod halt;
mod job;
mod litestream;
mod open_files;

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use actix::Arbiter;
use diesel::prelude::*;
use tokio::sync::Notify;

use crate::books::{AccountKey, BalanceWatch, Balances, Tx};
use crate::error::WalletError;
use crate::runtime::{Clock, Mailbox, Quota, Registry};
use crate::sql;
use crate::storage::{Migrations, OpenError};
use actor::WalletActor;
use batches::BatchWriter;
use job::Job;

pub(crate) use accounts_owed::AccountsOwed;
pub use batches::WriterStats;
pub use halt::before_halting;
pub(crate) use halt::halt;
pub use job::Pending;

/// New requests that may be waiting for a commit.
const MAX_PENDING: usize = 8192;
/// A wallet that takes longer to answer is stuck.
const HEALTHY_ANSWER: Duration = Duration::from_secs(3);
const RETRY_AFTER: Duration = Duration::from_millis(250);

/// The way to the `WalletActor`. Jobs run in the order in which they are handed in.
#[derive(Clone)]
pub struct Wallet {
    mailbox: Mailbox<WalletActor>,
    requests: Quota,
    balances: Balances,
    stats: Arc<WriterStats>,
    pub(crate) accounts_owed: Arc<AccountsOwed>,
    pub(crate) set_aside: Arc<Notify>,
    rescue_folder: Arc<OnceLock<PathBuf>>,
}

impl Wallet {
    /// Opens and migrates the database, and starts the actor on a thread of its own.
    pub(crate) fn open(
        path: &Path,
        migrations: &Migrations,
        clock: Arc<dyn Clock>,
        registry: &Registry,
    ) -> Result<Self, OpenError> {
        let writer = BatchWriter::open(path, migrations, clock)?;
        let (balances, stats, set_aside) =
            (writer.balances.clone(), writer.stats.clone(), writer.set_aside.clone());
        let (accounts_owed, rescue_folder) = (writer.accounts_owed.clone(), writer.rescue_folder.clone());
        let mailbox =
            registry.get_or_start_in(Arbiter::new().handle(), "main", |own| WalletActor::new(writer, own));
        Ok(Wallet {
            mailbox,
            requests: Quota::new(MAX_PENDING),
            balances,
            stats,
            accounts_owed,
            set_aside,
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
            None => self.refuse_as_busy(),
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

    /// Submits a job again and again, until it is committed.
    pub async fn submit_until_committed<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Tx) -> Result<T, WalletError> + Clone + Send + 'static,
    ) -> T {
        loop {
            match self.submit(job.clone()).await {
                Ok(result) => return result,
                Err(_) => tokio::time::sleep(RETRY_AFTER).await,
            }
        }
    }

    pub(crate) fn refuse_as_busy<T, E: From<WalletError>>(&self) -> Pending<T, E> {
        self.mailbox.count_refusal();
        Pending::refused(WalletError::Busy)
    }

    /// Follows an account's committed balance from now on. `on_change` runs on the wallet's thread, so it may
    /// do no more than wake somebody.
    pub fn watch(&self, account: AccountKey, on_change: impl Fn() + Send + Sync + 'static) -> BalanceWatch {
        self.balances.watch(account, on_change)
    }

    pub fn stats(&self) -> &WriterStats {
        &self.stats
    }

    /// Whether the wallet answers, and can commit. After a failure it tries a small write, so that health comes
    /// back with the disk even when nobody is playing.
    pub async fn is_healthy(&self) -> bool {
        let is_failing = self.stats.is_failing();
        let probe = self.request(move |tx| {
            if is_failing {
                sql!("UPDATE installation SET probes = probes + 1").execute(tx.ledger_db())?;
            }
            Ok::<_, WalletError>(())
        });
        tokio::time::timeout(HEALTHY_ANSWER, probe).await == Ok(Ok(()))
    }

    /// Commits what is queued and closes the database. Later jobs fail.
    pub(crate) async fn close(&self) {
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
