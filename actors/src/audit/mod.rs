//! Checks a database against itself: balances against the ledger, and results against their seeds.
//!
//! A reader keeps SQLite from reusing its log for as long as its snapshot lasts. So what can no longer change is
//! checked and summed piece by piece, and only the open games and the totals share one snapshot, the last.

mod walk;

use std::collections::BTreeMap;
use std::path::Path;

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use walk::Walk;
pub(crate) use walk::{Ids, Rows};

use crate::storage::{self, OpenError};
use crate::{color, mines, monopoly, protection, wallet};

const STAKES: Rows = Rows { table: "stakes", finished: "closed_at IS NOT NULL", piece: 500 };

/// One broken row can upset millions after it, so only this many differences are spelled out.
const MAX_LISTED: usize = 200;

#[derive(Debug, Default)]
pub struct Findings {
    /// How many of each kind of thing were checked.
    pub counts: BTreeMap<&'static str, u64>,
    /// The first differences, in words.
    pub differences: Vec<String>,
    pub difference_count: u64,
}

impl Findings {
    pub(crate) fn checked(&mut self, what: &'static str, count: u64) {
        *self.counts.entry(what).or_default() += count;
    }

    pub(crate) fn differs(&mut self, difference: String) {
        self.difference_count += 1;
        if self.differences.len() < MAX_LISTED {
            self.differences.push(difference);
        }
    }
}

/// Audits the whole database. It is safe beside a running server.
///
/// # Errors
/// The database is missing or cannot be read.
pub fn run(database: &Path) -> Result<Findings, OpenError> {
    Progress::default().resume(database)
}

/// How far an audit has come, and the sums of all that it has passed.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    epoch: String,
    stakes: Walk,
    periods: Walk,
    tables: Walk,
    wallet: wallet::audit::Sums,
    mines: mines::audit::Sums,
    protection: protection::audit::Sums,
}

impl Progress {
    /// Audits what is new in this database, or in a later copy of it, and holds the totals against all of it.
    /// After an error or a difference, the progress is of no further use.
    ///
    /// # Errors
    /// The database is missing or cannot be read.
    pub fn resume(&mut self, database: &Path) -> Result<Findings, OpenError> {
        let (mut db, mut findings) = (storage::open_for_reading(database)?, Findings::default());
        let epoch = storage::epoch(&mut db)?;
        if epoch != self.epoch {
            *self = Progress { epoch, ..Progress::default() };
        }
        while db.transaction(|db| self.advance(db, &mut findings))? {}
        db.transaction(|db| {
            while self.advance(db, &mut findings)? {}
            self.finish(db, &mut findings)
        })?;
        Ok(findings)
    }

    /// Takes a piece of each table. Returns whether more may follow.
    fn advance(&mut self, db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<bool> {
        let more_transfers = self.wallet.replay_transfers(db, findings)?;
        let (stakes, more_stakes) = self.stakes.next(db, &STAKES)?;
        self.check_stakes(db, &stakes, findings)?;
        let more_rounds = self.mines.check_order(db, findings)?;
        let (tables, more_tables) = self.tables.next(db, &monopoly::audit::TABLES)?;
        monopoly::audit::check_tables(db, &tables, findings)?;
        let (periods, more_periods) = self.periods.next(db, &color::audit::PERIODS)?;
        color::audit::check_periods(db, &periods, findings)?;
        Ok(more_transfers || more_stakes || more_rounds || more_tables || more_periods)
    }

    fn finish(&mut self, db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<()> {
        let stakes = self.stakes.revisit(db, &STAKES)?;
        self.check_stakes(db, &stakes, findings)?;
        let tables = self.tables.revisit(db, &monopoly::audit::TABLES)?;
        monopoly::audit::check_tables(db, &tables, findings)?;
        let periods = self.periods.revisit(db, &color::audit::PERIODS)?;
        color::audit::check_periods(db, &periods, findings)?;
        self.wallet.check_totals(db, findings)?;
        self.mines.check_bonuses(db, findings)?;
        self.protection.check_totals(db, findings)
    }

    /// Those that have closed are added to the sums.
    fn check_stakes(
        &mut self,
        db: &mut SqliteConnection,
        stakes: &Ids,
        findings: &mut Findings,
    ) -> QueryResult<()> {
        self.wallet.check_stakes(db, stakes, findings)?;
        self.mines.check_stakes(db, stakes, findings)?;
        monopoly::audit::check_stakes(db, stakes, findings)?;
        color::audit::check_stakes(db, stakes, findings)?;
        self.protection.add_stakes(db, stakes)
    }
}
