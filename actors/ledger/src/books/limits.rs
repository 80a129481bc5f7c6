//! The rows of limits and breaks.

use std::collections::BTreeMap;

use croupier_rules::money::{Currency, Money};
use croupier_rules::protection::{Break, BreakKind, Loosening, LossLimit, Party, Period};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};

use super::AccountKey;
use super::players::PlayerId;
use crate::storage::{Db, corrupt};
use crate::{cached, sql};

fn named<T: Copy>(all: &[T], name: fn(T) -> &'static str, text: &str) -> QueryResult<T> {
    all.iter().copied().find(|&value| name(value) == text).ok_or_else(|| corrupt(format!("unknown {text:?}")))
}

/// Every party's limits as they stand at `now`.
pub(crate) fn limits(
    db: &mut Db,
    player: PlayerId,
    now: Timestamp,
) -> QueryResult<BTreeMap<Currency, Vec<LossLimit>>> {
    type Row = (String, String, String, i64, Option<i64>, Option<i64>);
    let rows: Vec<Row> = cached!(
        "SELECT currency, period, party, amount, loosens_at, loosens_to FROM loss_limits WHERE player_id = ?",
        player
    )
    .returning::<(Text, Text, Text, BigInt, Nullable<BigInt>, Nullable<BigInt>)>()
    .load(db)?;
    let mut by_currency = BTreeMap::<Currency, Vec<LossLimit>>::new();
    for (currency, period, party, amount, loosens_at, loosens_to) in rows {
        let stored = LossLimit {
            period: named(&Period::ALL, Period::name, &period)?,
            party: named(&Party::ALL, Party::name, &party)?,
            amount: Money(amount),
            pending: loosens_at.map(|at| Loosening { amount: loosens_to.map(Money), at: Timestamp(at) }),
        };
        if let Some(limit) = stored.at(now) {
            by_currency.entry(currency.parse().map_err(corrupt)?).or_default().push(limit);
        }
    }
    Ok(by_currency)
}

/// Each party's latest break of each kind, running or not.
pub(crate) fn breaks(db: &mut Db, player: PlayerId) -> QueryResult<Vec<Break>> {
    let rows: Vec<(String, String, i64)> =
        cached!("SELECT kind, party, until FROM breaks WHERE player_id = ?", player)
            .returning::<(Text, Text, BigInt)>()
            .load(db)?;
    let convert = |(kind, party, until): (String, String, i64)| {
        Ok(Break {
            kind: named(&BreakKind::ALL, BreakKind::name, &kind)?,
            party: named(&Party::ALL, Party::name, &party)?,
            until: Timestamp(until),
        })
    };
    rows.into_iter().map(convert).collect()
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
