//! The `WalletActor`: it owns the writer thread, and feeds it jobs in the order of their arrival.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use diesel::SqliteConnection;
use serde_json::json;
use tokio::sync::oneshot;

use super::balances::Balances;
use super::callbacks::Doorbell;
use super::job::Job;
use super::writer::{self, Writer, WriterStats};
use crate::runtime::{Behavior, Clock};

pub(super) enum Message {
    Run(Box<dyn Job>),
    Close(oneshot::Sender<()>),
}

pub(super) struct WalletActor {
    /// The channel needs no bound of its own: a request holds its place in the wallet's quota until it is answered.
    writer: Option<(mpsc::Sender<Box<dyn Job>>, JoinHandle<()>)>,
    stats: Arc<WriterStats>,
}

impl WalletActor {
    pub fn start(
        db: SqliteConnection,
        clock: Arc<dyn Clock>,
        balances: Balances,
        doorbell: Arc<Doorbell>,
        stats: Arc<WriterStats>,
    ) -> std::io::Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let writer = Writer { db, clock, balances, doorbell, stats: stats.clone() };
        let thread = std::thread::Builder::new().name("wallet".into()).spawn(move || {
            if catch_unwind(AssertUnwindSafe(|| writer.run(&queue))).is_err() {
                writer::halt("the wallet's writer failed");
            }
        })?;
        Ok(WalletActor { writer: Some((jobs, thread)), stats })
    }
}

impl Behavior for WalletActor {
    const KIND: &'static str = "wallet";
    const CAPACITY: usize = super::MAX_PENDING;

    type Message = Message;

    async fn handle(&mut self, message: Message) {
        match message {
            Message::Run(job) => {
                if let Some((jobs, _)) = &self.writer {
                    self.stats.queued.fetch_add(1, Relaxed);
                    _ = jobs.send(job);
                }
            }
            Message::Close(closed) => {
                if let Some((jobs, thread)) = self.writer.take() {
                    drop(jobs);
                    _ = tokio::task::spawn_blocking(|| thread.join()).await;
                }
                _ = closed.send(());
            }
        }
    }

    /// Balances live in the database, so there is nothing to load again.
    fn rebuild(&mut self) {}

    fn describe(&self) -> serde_json::Value {
        let stats = &self.stats;
        json!({
            "queue": stats.queued.load(Relaxed),
            "failing": stats.is_failing(),
            "commits": stats.commits.load(Relaxed),
            "failedCommits": stats.failed_commits.load(Relaxed),
            "batchSizeP50": stats.batch_size.percentile(50),
            "batchSizeP99": stats.batch_size.percentile(99),
            "commitMicrosP50": stats.commit_micros.percentile(50),
            "commitMicrosP99": stats.commit_micros.percentile(99),
        })
    }
}
