//! The `WalletActor`. It has a thread to itself, on which it gathers whatever jobs are in its mailbox and
//! commits them together. There is no timer, so a lone job waits for nothing.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use actix::Arbiter;
use serde_json::json;
use tokio::sync::oneshot;

use super::batches::BatchWriter;
use super::job::Job;
use crate::runtime::{Behavior, WeakMailbox};

const MAX_BATCH: usize = 1024;
const TICK: Duration = Duration::from_millis(500);

pub(super) enum Message {
    Run(Box<dyn Job>),
    /// Sent to itself with a batch's first job, and so comes after all that were queued by then.
    Commit,
    Close(oneshot::Sender<()>),
}

pub(super) struct WalletActor {
    /// Shared with the task that ticks it, on this same thread. Gone once the wallet has closed.
    writer: Rc<RefCell<Option<BatchWriter>>>,
    batch: Vec<Box<dyn Job>>,
    own_mailbox: WeakMailbox<Self>,
}

impl WalletActor {
    pub fn new(writer: BatchWriter, own_mailbox: WeakMailbox<Self>) -> Self {
        let writer = Rc::new(RefCell::new(Some(writer)));
        let ticked = Rc::downgrade(&writer);
        actix::spawn(async move {
            while ticked
                .upgrade()
                .and_then(|writer| writer.borrow_mut().as_mut().map(BatchWriter::tick))
                .is_some()
            {
                tokio::time::sleep(TICK).await;
            }
        });
        WalletActor { writer, batch: Vec::new(), own_mailbox }
    }

    fn gather(&mut self, job: Box<dyn Job>) {
        self.batch.push(job);
        match self.batch.len() {
            1 => match self.own_mailbox.upgrade() {
                Some(mailbox) => mailbox.notify(Message::Commit),
                None => self.commit(),
            },
            MAX_BATCH => self.commit(),
            _ => {}
        }
    }

    /// Blocks until the disk has the batch. A job that comes after the close is dropped, which tells its sender.
    fn commit(&mut self) {
        match &mut *self.writer.borrow_mut() {
            Some(writer) if !self.batch.is_empty() => writer.write(&mut self.batch),
            _ => self.batch.clear(),
        }
    }
}

impl Behavior for WalletActor {
    const KIND: &'static str = "wallet";
    const CAPACITY: usize = super::MAX_PENDING;

    type Message = Message;

    async fn handle(&mut self, message: Message) {
        match message {
            Message::Run(job) => self.gather(job),
            Message::Commit => self.commit(),
            Message::Close(closed) => {
                self.commit();
                if let Some(writer) = self.writer.take() {
                    writer.close();
                }
                Arbiter::current().stop();
                _ = closed.send(());
            }
        }
    }

    /// Balances live in the database, so there is nothing to load again.
    fn rebuild(&mut self) {}

    fn describe(&self) -> serde_json::Value {
        let Some(BatchWriter { stats, .. }) = &*self.writer.borrow() else { return serde_json::Value::Null };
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
