//! What a job works with.

use std::panic::{AssertUnwindSafe, catch_unwind};

use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::balances::Balances;
use super::revenue::{self, Closing};
use super::transfers::{self, Posting};
use crate::cached;
use crate::storage::{Db, Rights};

/// The host's access to the open transaction. Money moves only through its methods.
pub struct Tx<'a> {
    db: &'a mut Db,
    now: Timestamp,
    pub(crate) effects: Effects,
}

/// What the jobs of a batch have done that is summed up before the commit, or made known after it.
#[derive(Default)]
pub(crate) struct Effects {
    pub postings: Vec<Posting>,
    pub closings: Vec<Closing>,
    /// Those with a payment due. A failed job's stay listed, which costs only a look at the queue.
    pub accounts_owed: Vec<i64>,
    pub has_set_aside: bool,
    hooks: Vec<Box<dyn FnOnce()>>,
}

impl<'a> Tx<'a> {
    pub(crate) fn new(db: &'a mut Db, now: Timestamp) -> Self {
        Tx { db, now, effects: Effects::default() }
    }

    /// When the batch began.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// It can write any table but the ledger's. A job must pass on every error that it gets here.
    pub fn db(&mut self) -> &mut Db {
        self.db_with(Rights::Host)
    }

    pub(crate) fn ledger_db(&mut self) -> &mut Db {
        self.db_with(Rights::Ledger)
    }

    pub(super) fn db_with(&mut self, rights: Rights) -> &mut Db {
        self.db.with(rights)
    }

    /// Runs `hook` on the writer's thread once this job is on disk, in job order and before any reply.
    pub fn after_commit(&mut self, hook: impl FnOnce() + 'static) {
        self.effects.hooks.push(Box::new(hook));
    }

    /// Runs `work`, and undoes all of it if it returns `false` or panics. This fails, and the batch must too, if an error has
    /// made SQLite drop the whole transaction.
    pub(crate) fn all_or_nothing(&mut self, work: impl FnOnce(&mut Tx) -> bool) -> QueryResult<bool> {
        let Effects { postings, closings, hooks, .. } = &self.effects;
        let (postings, closings, hooks) = (postings.len(), closings.len(), hooks.len());
        cached!("SAVEPOINT job").execute(self.ledger_db())?;
        let stands = catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or(false);
        if !stands {
            cached!("ROLLBACK TO job").execute(self.ledger_db())?;
            self.effects.postings.truncate(postings);
            self.effects.closings.truncate(closings);
            self.effects.hooks.truncate(hooks);
        }
        cached!("RELEASE job").execute(self.ledger_db())?;
        Ok(stands)
    }

    /// Writes the rows that every job shares, once for the batch.
    pub(crate) fn finish(self) -> QueryResult<Effects> {
        let db = self.db.with(Rights::Ledger);
        transfers::update_casino_accounts(db, &self.effects.postings)?;
        revenue::add(db, self.now, &self.effects.closings)?;
        Ok(self.effects)
    }
}

impl Effects {
    /// Returns the accounts that have a payment due.
    pub fn publish(self, balances: &Balances) -> Vec<i64> {
        balances
            .publish(self.postings.iter().filter_map(|posting| Some((posting.account, posting.balance?))));
        self.hooks.into_iter().for_each(|hook| hook());
        self.accounts_owed
    }
}
