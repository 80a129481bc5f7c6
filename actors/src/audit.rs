//! Checks a database against itself: balances against the ledger, and results against their seeds.

use std::collections::BTreeMap;
use std::path::Path;

use diesel::prelude::*;

use crate::storage::{self, OpenError};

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

/// Audits one snapshot of the database, so it is safe beside a running server.
///
/// # Errors
/// The database is missing or cannot be read.
pub fn run(database: &Path) -> Result<Findings, OpenError> {
    let mut findings = Findings::default();
    storage::open_for_reading(database)?.transaction(|db| {
        crate::wallet::audit::check(db, &mut findings)?;
        crate::mines::audit::check(db, &mut findings)?;
        crate::monopoly::audit::check(db, &mut findings)?;
        crate::color::audit::check(db, &mut findings)?;
        crate::protection::audit::check(db, &mut findings)?;
        QueryResult::Ok(())
    })?;
    Ok(findings)
}
