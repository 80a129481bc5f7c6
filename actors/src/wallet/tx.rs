//! What a job works with.

use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::balances::Balances;
use super::callbacks::Doorbell;
use super::ledger::{self, Posting};
use super::revenue::{self, Closing};

/// A job's access to the open transaction. Money moves only through its methods.
pub struct Tx<'a> {
    db: &'a mut SqliteConnection,
    now: Timestamp,
    pub(super) effects: Effects,
}

/// What the jobs of a batch have done that is summed up before the commit, or made known after it.
#[derive(Default)]
pub(super) struct Effects {
    pub postings: Vec<Posting>,
    pub closings: Vec<Closing>,
    /// Those with a payment due. A failed job's stay listed, which costs only a look at the queue.
    pub accounts_owed: Vec<i64>,
    hooks: Vec<Box<dyn FnOnce()>>,
}

/// How far the effects had come when a job began.
pub(super) struct Mark {
    postings: usize,
    closings: usize,
    hooks: usize,
}

impl<'a> Tx<'a> {
    pub(super) fn new(db: &'a mut SqliteConnection, now: Timestamp) -> Self {
        Tx { db, now, effects: Effects::default() }
    }

    /// When the batch began.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// For the job's own tables. A job must pass on every error it gets here, and start no transaction.
    pub(crate) fn db(&mut self) -> &mut SqliteConnection {
        self.db
    }

    /// Runs `hook` on the writer's thread once this job is on disk, in job order and before any reply.
    pub(crate) fn after_commit(&mut self, hook: impl FnOnce() + 'static) {
        self.effects.hooks.push(Box::new(hook));
    }

    pub(super) fn mark(&self) -> Mark {
        let Effects { postings, closings, hooks, .. } = &self.effects;
        Mark { postings: postings.len(), closings: closings.len(), hooks: hooks.len() }
    }

    pub(super) fn forget_since(&mut self, mark: Mark) {
        self.effects.postings.truncate(mark.postings);
        self.effects.closings.truncate(mark.closings);
        self.effects.hooks.truncate(mark.hooks);
    }

    /// Writes the rows that every job shares, once for the batch.
    pub(super) fn finish(self) -> QueryResult<Effects> {
        ledger::update_casino_accounts(self.db, &self.effects.postings)?;
        revenue::add(self.db, self.now, &self.effects.closings)?;
        Ok(self.effects)
    }
}

impl Effects {
    pub fn publish(self, balances: &Balances, doorbell: &Doorbell) {
        balances
            .publish(self.postings.iter().filter_map(|posting| Some((posting.account, posting.balance?))));
        doorbell.ring(self.accounts_owed);
        self.hooks.into_iter().for_each(|hook| hook());
    }
}
