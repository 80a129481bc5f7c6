//! The ledger's own audit, and what each game's is built from.
//!
//! A reader keeps SQLite from reusing its log for as long as its snapshot lasts. So what can no longer change is
//! checked and summed piece by piece, and only the open games and the totals share one snapshot, the last.

mod books;
mod calls;
mod findings;
mod free_bets;
mod losses;
mod walk;

use diesel::QueryResult;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use findings::Findings;
pub use walk::{Ids, Rows, STAKES, Walk};

use crate::storage::Db;

/// One part of an audit. It can be saved, and go on later with what is new in the database or in a later copy of it.
pub trait Audit {
    /// Checks the next piece of what can no longer change. Returns whether more may follow.
    ///
    /// # Errors
    /// Storage fails. A row that makes no sense is a finding.
    fn advance(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<bool>;

    /// Checks what is open, and the totals, in the snapshot in which [`Self::advance`] has found no more.
    ///
    /// # Errors
    /// Storage fails.
    fn finish(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<()>;

    fn save(&self) -> Value;
}

/// An audit that looks at each row of one table by itself.
pub struct RowAudit<F> {
    rows: Rows,
    walk: Walk,
    check: F,
}

impl<F: FnMut(&mut Db, &Ids, &mut Findings) -> QueryResult<()>> RowAudit<F> {
    pub fn resume(saved: Value, rows: Rows, check: F) -> Self {
        RowAudit { rows, walk: serde_json::from_value(saved).unwrap_or_default(), check }
    }
}

impl<F: FnMut(&mut Db, &Ids, &mut Findings) -> QueryResult<()>> Audit for RowAudit<F> {
    fn advance(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<bool> {
        let (ids, more) = self.walk.next(db, &self.rows)?;
        (self.check)(db, &ids, findings).map(|()| more)
    }

    fn finish(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<()> {
        let ids = self.walk.revisit(db, &self.rows)?;
        (self.check)(db, &ids, findings)
    }

    fn save(&self) -> Value {
        serde_json::to_value(&self.walk).unwrap_or_default()
    }
}

/// Recomputes everything that the ledger stores from the transfers alone.
#[derive(Default, Serialize, Deserialize)]
pub struct LedgerAudit {
    stakes: Walk,
    books: books::Sums,
    free_bets: free_bets::Sums,
    losses: losses::Sums,
}

impl LedgerAudit {
    pub fn resume(saved: Value) -> Self {
        serde_json::from_value(saved).unwrap_or_default()
    }

    /// Those that have closed are added to the sums.
    fn check_stakes(&mut self, db: &mut Db, stakes: &Ids, findings: &mut Findings) -> QueryResult<()> {
        self.books.check_stakes(db, stakes, findings)?;
        self.free_bets.add_stakes(db, stakes)?;
        self.losses.add_stakes(db, stakes)
    }
}

impl Audit for LedgerAudit {
    fn advance(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<bool> {
        let more_transfers = self.books.replay_transfers(db, findings)?;
        let (stakes, more_stakes) = self.stakes.next(db, &STAKES)?;
        self.check_stakes(db, &stakes, findings).map(|()| more_transfers || more_stakes)
    }

    fn finish(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<()> {
        let stakes = self.stakes.revisit(db, &STAKES)?;
        self.check_stakes(db, &stakes, findings)?;
        self.books.check_totals(db, findings)?;
        self.free_bets.check_totals(db, findings)?;
        self.losses.check_totals(db, findings)
    }

    /// A sum too large for JSON saves nothing, so the next audit starts over.
    fn save(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}
