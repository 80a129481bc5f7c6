//! Which period comes next, and under which id, whatever a wrong clock or a lost server has used before.

use std::time::Duration;

use croupier_ledger::storage::Db;
use croupier_ledger::{GameTx, WalletError, sql};
use croupier_rules::color::{Schedule, Slot};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::{Period, TableId};

const DAY: Duration = Duration::from_secs(86_400);
/// Enough to show a page of results.
const EMPTY_PERIODS_KEPT: u32 = 50;

pub(super) enum Next {
    Open(Slot, String),
    /// The server that a restore replaced may be showing this slot, so it goes by without a period.
    Skip(Slot),
}

/// What follows `last`, which has its result and has either ended or is far off.
pub(super) fn next(
    tx: &mut GameTx,
    table: &TableId,
    wanted: Schedule,
    last: Option<&Period>,
    now: Timestamp,
) -> Result<Next, WalletError> {
    let ahead = last.filter(|last| last.slot.is_far_off(now));
    // The numbers of `classic` count through a day, so there a new duration waits for midnight.
    let behind = last.map(|last| last.slot).filter(|_| ahead.is_none() && table.is_classic());
    let slot = wanted.slot_after(behind, now).ok_or(WalletError::Stale)?;
    let restored_at = sql!("SELECT restored_at FROM color_clock")
        .get_result::<Option<Timestamp>>(tx.db())?
        .filter(|&restored_at| slot.start <= restored_at);
    match restored_at {
        // Without an earlier period there would be none to show meanwhile.
        Some(restored_at) if restored_at < slot.end() && last.is_some() => return Ok(Next::Skip(slot)),
        // The restore was made by a clock that was far ahead.
        Some(restored_at) if restored_at > now + DAY => note_restore(tx.db(), now)?,
        _ => {}
    }
    if let Some(period) = ahead.map(Period::name) {
        sql!("UPDATE color_clock SET set_back_at = ?, set_back_from = ?", now, &period).execute(tx.db())?;

        tx.after_commit(move || {
            tracing::warn!(
                period,
                "the clock was set back from this colour period; the game goes on at the new time"
            );
        });
    }
    let mut lap = u32::from(restored_at.is_some());
    while is_used(tx.db(), &table.qualify(&slot.id_on_lap(lap)))? {
        lap += 1;
    }
    Ok(Next::Open(slot, slot.id_on_lap(lap)))
}

fn is_used(db: &mut Db, period_id: &str) -> QueryResult<bool> {
    sql!(
        "SELECT EXISTS (SELECT 1 FROM color_periods WHERE period_id = ?1) OR EXISTS (
             SELECT 1 FROM color_pruned
             WHERE day = substr(?1, 1, instr(?1, '-') + 8) AND id_length = length(?1) AND highest >= ?1
         )",
        period_id
    )
    .get_result(db)
}

/// Deletes the table's older periods that had no bets. Those of `classic` all stay.
pub(super) fn prune_empty(db: &mut Db, table: &TableId) -> QueryResult<()> {
    let pruned = sql!(
        "DELETE FROM color_periods WHERE status = 'completed' AND id IN (
             SELECT id FROM color_periods WHERE table_id = ? AND totals = '{}' ORDER BY id DESC LIMIT -1 OFFSET ?
         ) RETURNING period_id",
        table.as_str(),
        EMPTY_PERIODS_KEPT
    );
    for period_id in pruned.load::<String>(db)? {
        sql!(
            "INSERT INTO color_pruned VALUES (substr(?1, 1, instr(?1, '-') + 8), length(?1), ?1)
             ON CONFLICT DO UPDATE SET highest = max(highest, ?1)",
            &period_id
        )
        .execute(db)?;
    }
    Ok(())
}

pub(super) fn note_restore(db: &mut Db, now: Timestamp) -> QueryResult<()> {
    sql!("UPDATE color_clock SET restored_at = ?", now).execute(db).map(drop)
}

/// The id of a period that was found to lie in the future, if that happened within the last day.
pub(super) fn set_back_from(db: &mut Db, now: Timestamp) -> QueryResult<Option<String>> {
    let found =
        sql!("SELECT set_back_from FROM color_clock WHERE set_back_at BETWEEN ? AND ?", now - DAY, now);
    found.get_result(db).optional()
}
