//! A limited account's running loss over time, so that a window costs one look-up however many rounds it holds.

use std::time::Duration;

use croupier_rules::money::Money;
use croupier_rules::protection::{Losses, Period};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::{AccountKey, Tx};
use crate::error::WalletError;
use crate::storage::Db;
use crate::{cached, row, sql};

const PEAK_SPAN_MS: i64 = 10 * 60 * 1000;
/// Marks outlive the longest window by this much, in case the clock is set back.
const SPARE: Duration = Duration::from_secs(24 * 60 * 60);

row! {
    /// The loss of all the rounds that had ended at a time.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Mark {
        pub at: Timestamp,
        pub total: i64,
    }
}

impl Mark {
    /// The mark after one more round. Marks stay in order even if the clock does not.
    pub fn after(self, ended_at: Timestamp, loss: i64) -> Mark {
        Mark { at: self.at.max(ended_at), total: self.total.saturating_add(loss) }
    }
}

/// Of the marks up to this time, only the latest is needed.
pub(crate) fn horizon(now: Timestamp) -> Timestamp {
    now - Period::Monthly.span() - SPARE
}

fn peak_start(time: Timestamp) -> i64 {
    time.0 - time.0.rem_euclid(PEAK_SPAN_MS)
}

pub(crate) fn write(db: &mut Db, account_id: i64, mark: Mark) -> QueryResult<()> {
    cached!("REPLACE INTO loss_marks VALUES (?, ?, ?)", account_id, mark.at, mark.total).execute(db)?;
    cached!(
        "INSERT INTO loss_peaks VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET total = excluded.total WHERE excluded.total > total",
        account_id,
        peak_start(mark.at),
        mark.total
    )
    .execute(db)
    .map(drop)
}

fn latest(db: &mut Db, account_id: i64, by: Timestamp) -> QueryResult<Mark> {
    let row: Option<Mark> = cached!(
        "SELECT at, total FROM loss_marks WHERE account_id = ? AND at <= ? ORDER BY at DESC LIMIT 1",
        account_id,
        by
    )
    .get_result(db)
    .optional()?;
    Ok(row.unwrap_or_default())
}

/// Counts a round that has just ended, for an account in `loss_accounts`. `loss` is its stake less its return.
pub(crate) fn add_round(tx: &mut Tx, account_id: i64, loss: i64) -> QueryResult<()> {
    let (now, db) = (tx.now(), tx.ledger_db());
    let mark = latest(db, account_id, Timestamp(i64::MAX))?.after(now, loss);
    write(db, account_id, mark)?;
    // Old rows go a few at a time, and faster than new ones come.
    let oldest_needed = latest(db, account_id, horizon(now))?.at;
    cached!(
        "DELETE FROM loss_marks WHERE account_id = ?1
         AND at IN (SELECT at FROM loss_marks WHERE account_id = ?1 AND at < ?2 LIMIT 8)",
        account_id,
        oldest_needed
    )
    .execute(db)?;
    cached!(
        "DELETE FROM loss_peaks WHERE account_id = ? AND start < ?",
        account_id,
        peak_start(oldest_needed)
    )
    .execute(db)
    .map(drop)
}

/// The accounts with a loss that a wrong clock dated in the future. A clock by which the player does not exist yet is
/// itself the wrong one.
pub(crate) fn accounts_ahead(db: &mut Db, now: Timestamp) -> QueryResult<Vec<i64>> {
    sql!(
        "SELECT a.id FROM loss_accounts k JOIN accounts a ON a.id = k.account_id JOIN players p ON p.id = a.player_id
         WHERE p.created_at <= ? AND EXISTS (SELECT 1 FROM loss_marks WHERE account_id = a.id AND at > ?)",
        now,
        now + SPARE
    )
    .load(db)
}

pub(crate) fn bring_back(tx: &mut Tx, account_id: i64) -> Result<(), WalletError> {
    let (now, db) = (tx.now(), tx.ledger_db());
    let total = latest(db, account_id, Timestamp(i64::MAX))?.total;
    sql!("DELETE FROM loss_marks WHERE account_id = ? AND at > ?", account_id, now).execute(db)?;
    sql!("DELETE FROM loss_peaks WHERE account_id = ? AND start > ?", account_id, now).execute(db)?;
    Ok(write(db, account_id, Mark { at: now, total })?)
}

pub(crate) struct Marks<'a> {
    db: &'a mut Db,
    pub account_id: i64,
    /// Whether the marks are complete. They always are for an account that has a limit.
    pub kept: bool,
    pub net_result: i64,
}

impl<'a> Marks<'a> {
    /// # Errors
    /// The account was never opened.
    pub fn of(db: &'a mut Db, account: AccountKey) -> QueryResult<Self> {
        let (account_id, kept, net_result) = cached!(
            "SELECT id, EXISTS (SELECT 1 FROM loss_accounts WHERE account_id = id), net_result
             FROM accounts WHERE player_id = ? AND currency = ?",
            account.player,
            &account.currency
        )
        .get_result(db)?;
        Ok(Marks { db, account_id, kept, net_result })
    }
}

impl Losses for Marks<'_> {
    type Error = diesel::result::Error;

    fn total(&self) -> Money {
        Money(self.net_result.saturating_neg())
    }

    fn ended_by(&mut self, time: Timestamp) -> QueryResult<Money> {
        latest(self.db, self.account_id, time).map(|mark| Money(mark.total))
    }

    fn first_reaching(&mut self, after: Timestamp, total: Money) -> QueryResult<Option<Timestamp>> {
        cached!(
            "SELECT m.at FROM loss_peaks p CROSS JOIN loss_marks m
             ON m.account_id = ?1 AND m.at > max(p.start - 1, ?2) AND m.at < p.start + ?5 AND m.total >= ?3
             WHERE p.account_id = ?1 AND p.start >= ?4 AND p.total >= ?3
             ORDER BY p.start, m.at LIMIT 1",
            self.account_id,
            after,
            total,
            peak_start(after),
            PEAK_SPAN_MS
        )
        .get_result(self.db)
        .optional()
    }
}
