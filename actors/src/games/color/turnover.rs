//! The jobs that open a period, close its betting and fix its result. Each goes by what is stored, so running
//! it twice does no harm.

use std::sync::Arc;

use croupier_ledger::runtime::Seeds;
use croupier_ledger::storage::Db;
use croupier_ledger::{GameTx, WalletError, next_id, sql};
use croupier_rules::color::{Color, Schedule, Slot, Totals, winning_color};
use croupier_rules::money::Money;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::periods::{self, ACTIVE, BETTING_CLOSED, PAYING, Row, color_periods};
use super::slots::{self, Next};
use super::{ColorGame, GameSettings, Period, settings};

/// Closes the latest period's betting and draws its winner, as far as `now` has come. Returns that period.
/// One that is far off is voided, since it would hold its stakes until the clock got there again.
pub(super) fn close_due(tx: &mut GameTx, now: Timestamp) -> Result<Option<Arc<Period>>, WalletError> {
    let Some(row) = periods::latest(tx.db())? else { return Ok(None) };
    let period = row.public()?;
    if period.slot.is_far_off(now) {
        void_latest(tx)?;
    }
    if row.status == ACTIVE && now >= period.slot.betting_end() {
        diesel::update(color_periods::table.find(row.id))
            .set(color_periods::status.eq(BETTING_CLOSED))
            .execute(tx.db())?;
        let id = row.period_id.clone();
        tx.after_commit(move || tracing::info!(period = id, "colour betting closed"));
    }
    if !row.has_result() && now >= period.slot.end() {
        let totals = totals(tx.db(), row.id)?;
        let winner = winning_color(&row.seed(), &row.period_id, period.draw_mode, totals);
        store_result(tx, &row, Some(winner), totals)?;
        let id = row.period_id.clone();
        tx.after_commit(move || tracing::info!(period = id, winner = winner.name(), "colour result drawn"));
    }
    Ok(Some(periods::load(tx.db(), row.id)?))
}

/// Opens the period that `now` lies in, once the last is over and has its result. Returns the latest period, and
/// the current slot if that is being skipped.
pub(super) fn open_due(
    tx: &mut GameTx,
    game: ColorGame,
    seeds: &dyn Seeds,
    now: Timestamp,
) -> Result<(Arc<Period>, Option<Slot>), WalletError> {
    let row = periods::latest(tx.db())?;
    let last = row.as_ref().map(Row::public).transpose()?;
    if let Some((row, last)) = row.zip(last.clone())
        && (!row.has_result() || now < last.slot.end() && !last.slot.is_far_off(now))
    {
        return Ok((last, None));
    }
    let GameSettings { settings, denomination } = settings::adopt(tx, game.currency)?;
    let wanted = Schedule {
        period_seconds: settings.period_seconds,
        betting_seconds: settings.betting_seconds,
        ..game.schedule
    };
    let (slot, period_id) = match slots::next(tx, wanted, last.as_deref(), now)? {
        Next::Open(slot, period_id) => (slot, period_id),
        Next::Skip(slot) => return Ok((last.ok_or(WalletError::Stale)?, Some(slot))),
    };
    let (seed, limits) = (seeds.period_seed(), settings.limits_in(denomination));
    let commitment = seed.commitment();
    sql!(
        concat!(
            "INSERT INTO color_periods (id, period_id, status, day, starts_at, period_seconds, betting_seconds,
                                        utc_offset_seconds, currency, decimals, multiplier_millionths, draw_mode,
                                        min_bet, max_bet, server_seed, hashed_server_seed)
             VALUES (",
            next_id!("color_periods"),
            ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        ),
        &period_id,
        if now < slot.betting_end() { ACTIVE } else { BETTING_CLOSED },
        slot.day,
        slot.start,
        slot.schedule.period_seconds,
        slot.schedule.betting_seconds,
        i64::from(slot.schedule.utc_offset_seconds),
        &denomination.currency,
        denomination.decimals,
        settings.multiplier.millionths(),
        settings.draw_mode.name(),
        limits.map(|limits| limits.min),
        limits.map(|limits| limits.max),
        seed.reveal(),
        &commitment
    )
    .execute(tx.db())?;
    let id = tx.db().last_inserted_id()?;
    let period = periods::load(tx.db(), id)?;
    let opened = period.clone();
    tx.after_commit(move || log_opening(&opened));
    Ok((period, None))
}

fn log_opening(period: &Period) {
    let currency = period.denomination.currency;
    tracing::info!(
        period = period.period_id,
        %currency,
        multiplier = %period.multiplier.decimal(),
        draw_mode = period.draw_mode.name(),
        hashed_server_seed = period.commitment,
        "colour period opened"
    );
    if period.limits.is_none() {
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
         WHERE id = (SELECT max(id) FROM color_periods) AND status = 'active' AND currency = ?4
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
pub(super) fn void_latest(tx: &mut GameTx) -> Result<Option<String>, WalletError> {
    let Some(row) = periods::latest(tx.db())?.filter(|row| !row.has_result()) else { return Ok(None) };
    let totals = totals(tx.db(), row.id)?;
    store_result(tx, &row, None, totals)?;
    let id = row.period_id.clone();
    tx.after_commit(move || tracing::warn!(period = id, "colour period voided"));
    Ok(Some(row.period_id))
}

fn totals(db: &mut Db, period: i64) -> QueryResult<Totals> {
    let (green, purple, red) = sql!(
        "SELECT coalesce(sum(amount) FILTER (WHERE color = 'green'), 0),
                coalesce(sum(amount) FILTER (WHERE color = 'purple'), 0),
                coalesce(sum(amount) FILTER (WHERE color = 'red'), 0)
         FROM color_bets WHERE period = ?",
        period
    )
    .returning::<(BigInt, BigInt, BigInt)>()
    .get_result(db)?;
    Ok(Totals([green, purple, red].map(Money)))
}

fn store_result(tx: &mut GameTx, row: &Row, winner: Option<Color>, totals: Totals) -> QueryResult<()> {
    let result = (
        color_periods::status.eq(PAYING),
        color_periods::winning_color.eq(winner.map(Color::name)),
        color_periods::total_green.eq(totals.on(Color::Green).0),
        color_periods::total_purple.eq(totals.on(Color::Purple).0),
        color_periods::total_red.eq(totals.on(Color::Red).0),
    );
    diesel::update(color_periods::table.find(row.id)).set(result).execute(tx.db()).map(drop)
}
