//! The rows of limits and breaks.

use std::collections::BTreeMap;

use croupier_rules::money::{Currency, Money};
use croupier_rules::protection::{Break, BreakKind, Loosening, LossLimit, Party, Period};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::AccountKey;
use super::players::PlayerId;
use crate::storage::{Db, corrupt};
use crate::{cached, sql, stored_as};

fn named<T: Copy>(all: &[T], name: fn(T) -> &'static str, text: &str) -> QueryResult<T> {
    all.iter().copied().find(|&value| name(value) == text).ok_or_else(|| corrupt(format!("unknown {text:?}")))
}

stored_as!(Period = |text: String| named(&Period::ALL, Period::name, &text)?);
stored_as!(Party = |text: String| named(&Party::ALL, Party::name, &text)?);
stored_as!(BreakKind = |text: String| named(&BreakKind::ALL, BreakKind::name, &text)?);
stored_as!(Break = |(kind, party, until): (BreakKind, Party, Timestamp)| Break { kind, party, until });

/// Every party's limits as they stand at `now`.
pub(crate) fn limits(
    db: &mut Db,
    player: PlayerId,
    now: Timestamp,
) -> QueryResult<BTreeMap<Currency, Vec<LossLimit>>> {
    type Row = (Currency, Period, Party, Money, Option<Timestamp>, Option<Money>);
    let rows: Vec<Row> = cached!(
        "SELECT currency, period, party, amount, loosens_at, loosens_to FROM loss_limits WHERE player_id = ?",
        player
    )
    .load(db)?;
    let mut by_currency = BTreeMap::<Currency, Vec<LossLimit>>::new();
    for (currency, period, party, amount, loosens_at, loosens_to) in rows {
        let pending = loosens_at.map(|at| Loosening { amount: loosens_to, at });
        let stored = LossLimit { period, party, amount, pending };
        if let Some(limit) = stored.at(now) {
            by_currency.entry(currency).or_default().push(limit);
        }
    }
    Ok(by_currency)
}

/// Each party's latest break of each kind, running or not.
pub(crate) fn breaks(db: &mut Db, player: PlayerId) -> QueryResult<Vec<Break>> {
    cached!("SELECT kind, party, until FROM breaks WHERE player_id = ?", player).load(db)
}

pub(crate) fn save_limit(db: &mut Db, account: AccountKey, limit: LossLimit) -> QueryResult<()> {
    sql!(
        "REPLACE INTO loss_limits VALUES (?, ?, ?, ?, ?, ?, ?)",
        account.player,
        &account.currency,
        limit.period.name(),
        limit.party.name(),
        limit.amount,
        limit.pending.map(|loosening| loosening.at),
        limit.pending.and_then(|loosening| loosening.amount)
    )
    .execute(db)?;
    protect(db, account.player)
}

pub(crate) fn save_break(db: &mut Db, player: PlayerId, taken: Break) -> QueryResult<()> {
    sql!(
        "REPLACE INTO breaks VALUES (?, ?, ?, ?)",
        player,
        taken.kind.name(),
        taken.party.name(),
        taken.until
    )
    .execute(db)?;
    protect(db, player)
}

/// It is never undone: a limit or a break may only seem to have run out, by a clock that is wrong.
fn protect(db: &mut Db, player: PlayerId) -> QueryResult<()> {
    sql!("UPDATE players SET protected = 1 WHERE id = ?", player).execute(db).map(drop)
}
