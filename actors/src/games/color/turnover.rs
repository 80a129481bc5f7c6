//! The jobs that open a period, close its betting and fix its result. Each goes by what is stored, so running
//! it twice does no harm.

use std::sync::Arc;

use croupier_ledger::runtime::Seeds;
use croupier_ledger::{GameTx, WalletError, next_id, sql};
use croupier_rules::color::{DrawMode, DrawnSettings, Schedule, Slot, winning_color};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::periods::{self, ACTIVE, BETTING_CLOSED, Row, deciding};
use super::slots::{self, Next};
use super::tally::Tally;
use super::{ColorGame, GameSettings, Period, TableId, settings, tables};

/// Closes the latest period's betting and draws its winner, as far as `now` has come. Returns that period.
/// One that is far off is voided, since it would hold its stakes until the clock got there again.
pub(super) fn close_due(
    tx: &mut GameTx,
    table: &TableId,
    now: Timestamp,
) -> Result<Option<Arc<Period>>, WalletError> {
    let Some(row) = periods::latest(tx.db(), table)? else { return Ok(None) };
    let period = row.public()?;
    if period.slot.is_far_off(now) {
        void_latest(tx, table)?;
    }
    if row.status == ACTIVE && now >= period.slot.betting_end() {
        sql!("UPDATE color_periods SET status = ? WHERE id = ?", BETTING_CLOSED, row.id).execute(tx.db())?;
        let id = row.name.clone();
        tx.after_commit(move || tracing::info!(period = id, "colour betting closed"));
    }
    if !row.has_result() && now >= period.slot.end() {
        let result = Tally::of(tx.db(), &period)?;
        let winner =
            winning_color(&row.seed(), &result.client_seed, period.draw_mode, deciding(&result.totals));
        result.store(tx, &period, Some(winner))?;
        let id = row.name.clone();
        tx.after_commit(move || tracing::info!(period = id, winner = winner.name(), "colour result drawn"));
    }
    Ok(Some(periods::load(tx.db(), row.id)?))
}

/// A table after [`open_due`].
pub(super) struct Opening {
    pub latest: Option<Arc<Period>>,
    /// The current slot, if it goes by without a period.
    pub skipped: Option<Slot>,
    pub is_enabled: bool,
    /// A period is due, and was not opened.
    pub is_resting: bool,
}

/// Opens the period that `now` lies in, once the last is over and has its result, if anybody `is_waiting` for it.
pub(super) fn open_due(
    tx: &mut GameTx,
    game: ColorGame,
    table: &TableId,
    seeds: &dyn Seeds,
    now: Timestamp,
    is_waiting: bool,
) -> Result<Opening, WalletError> {
    let (row, drawn) = (periods::latest(tx.db(), table)?, tables::find(tx.db(), table)?);
    let last = row.as_ref().map(Row::public).transpose()?;
    let is_enabled = drawn.as_ref().is_none_or(|drawn| drawn.enabled);
    let unchanged = Opening { latest: last.clone(), skipped: None, is_enabled, is_resting: false };
    if let Some((row, last)) = row.zip(last.as_ref())
        && (!row.has_result() || now < last.slot.end() && !last.slot.is_far_off(now))
    {
        return Ok(unchanged);
    }
    // A table that is switched off from the start still gets one period to show.
    if !is_waiting || !is_enabled && last.is_some() {
        return Ok(Opening { is_resting: true, ..unchanged });
    }
    let classic = table.is_classic().then(|| settings::adopt(tx, game.currency)).transpose()?;
    let settings = classic.map(|it| it.settings.timing_and_odds()).or(drawn.map(|it| it.settings));
    let DrawnSettings { period_seconds, betting_seconds, multiplier } = settings.ok_or(WalletError::Stale)?;
    let wanted = Schedule { period_seconds, betting_seconds, ..game.schedule };
    let (slot, period_id) = match slots::next(tx, table, wanted, last.as_deref(), now)? {
        Next::Open(slot, period_id) => (slot, table.qualify(&period_id)),
        Next::Skip(slot) => return Ok(Opening { skipped: Some(slot), ..unchanged }),
    };
    let (seed, limits) = (seeds.period_seed(), classic.and_then(|classic| classic.limits()));
    let commitment = seed.commitment();
    sql!(
        concat!(
            "INSERT INTO color_periods (id, period_id, status, day, starts_at, period_seconds, betting_seconds,
                                        utc_offset_seconds, currency, decimals, multiplier_millionths, draw_mode,
                                        min_bet, max_bet, server_seed, hashed_server_seed, table_id)
             VALUES (",
            next_id!("color_periods"),
            ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        ),
        &period_id,
        if now < slot.betting_end() { ACTIVE } else { BETTING_CLOSED },
        slot.day,
        slot.start,
        slot.schedule.period_seconds,
        slot.schedule.betting_seconds,
        i64::from(slot.schedule.utc_offset_seconds),
        classic.as_ref().map_or("", |classic| classic.denomination.currency.as_str()),
        classic.map_or(0, |classic| classic.denomination.decimals),
        multiplier.millionths(),
        classic.map_or(DrawMode::Random, |classic| classic.settings.draw_mode).name(),
        limits.map(|limits| limits.min),
        limits.map(|limits| limits.max),
        seed.reveal(),
        &commitment,
        table.as_str()
    )
    .execute(tx.db())?;
    let id = tx.db().last_inserted_id()?;
    let period = periods::load(tx.db(), id)?;
    let opened = period.clone();
    tx.after_commit(move || log_opening(&opened));
    slots::prune_empty(tx.db(), table)?;
    Ok(Opening { latest: Some(period), ..unchanged })
}

fn log_opening(period: &Period) {
    let currency = period.denomination.map(|denomination| denomination.currency);
    tracing::info!(
        period = period.name(),
        currency = currency.as_ref().map(Currency::as_str),
        multiplier = %period.multiplier.decimal(),
        draw_mode = period.draw_mode.name(),
        hashed_server_seed = period.commitment,
        "colour period opened"
    );
    if let Some(currency) = currency.filter(|_| period.limits.is_none()) {
        tracing::warn!(
            "colour betting is paused until minBetAmount and maxBetAmount are saved in {currency}"
        );
    }
}

/// Gives newly saved limits to an open period that was paused for want of them, and so holds no bets.
/// Returns whether there was one.
pub(super) fn end_pause(tx: &mut GameTx, saved: &GameSettings) -> QueryResult<bool> {
    let Some(limits) = saved.limits() else { return Ok(false) };
    let changed = sql!(
        "UPDATE color_periods SET min_bet = ?1, max_bet = ?2, decimals = ?3
         WHERE id = (SELECT max(id) FROM color_periods WHERE table_id = 'classic')
           AND status = 'active' AND currency = ?4
           AND (min_bet IS NULL OR decimals != ?3)",
        limits.min,
        limits.max,
        saved.denomination.decimals,
        &saved.denomination.currency
    )
    .execute(tx.db())?;
    Ok(changed > 0)
}

/// Voids the period that has no result yet, if there is one, and returns its id. Its bets are then refunded in pieces.
pub(super) fn void_latest(tx: &mut GameTx, table: &TableId) -> Result<Option<String>, WalletError> {
    let Some(row) = periods::latest(tx.db(), table)?.filter(|row| !row.has_result()) else { return Ok(None) };
    let period = row.public()?;
    Tally::of(tx.db(), &period)?.store(tx, &period, None)?;
    let id = row.name.clone();
    tx.after_commit(move || tracing::warn!(period = id, "colour period voided"));
    Ok(Some(row.name))
}
