//! A period as it is stored, and the part of it that may be shown.

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{CurrencyTerms, cached, row, sql};
use croupier_rules::color::{Color, DrawMode, Limits, Multiplier, Schedule, Slot, Totals, winning_color};
use croupier_rules::fairness::ServerSeed;
use croupier_rules::money::{Currency, Denomination, Money};
use croupier_rules::time::Timestamp;
use diesel::prelude::*;

use super::TableId;

pub(super) const ACTIVE: &str = "active";
pub(super) const BETTING_CLOSED: &str = "betting_closed";
/// The result is stored and its bets are being settled. Players still see `betting_closed`.
pub(super) const PAYING: &str = "paying";
pub(super) const COMPLETED: &str = "completed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Active,
    BettingClosed,
    Completed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Active => ACTIVE,
            Status::BettingClosed => BETTING_CLOSED,
            Status::Completed => COMPLETED,
        }
    }
}

/// A period with the settings that it opened with. Anybody may see all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    pub id: i64,
    pub table: TableId,
    /// No other of its table has the same.
    pub period_id: String,
    pub status: Status,
    pub slot: Slot,
    /// The one currency of `classic`. Any other table takes them all, each within its own limits.
    pub denomination: Option<Denomination>,
    pub multiplier: Multiplier,
    pub draw_mode: DrawMode,
    /// Of `classic`, unless it waits for limits in a new currency.
    pub limits: Option<Limits>,
    pub commitment: String,
    /// `None` until the period is completed.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` if the period was voided.
    pub winner: Option<Color>,
    pub totals: BTreeMap<Currency, Totals>,
    pub server_seed: ServerSeed,
    pub client_seed: String,
    pub completed_at: Timestamp,
}

impl Period {
    /// For a bet in this currency, if that is the one of `classic` or the table is another.
    pub fn limits_in(&self, terms: &CurrencyTerms) -> Option<Limits> {
        if self.table.is_classic() {
            self.limits
        } else {
            Some(Limits { min: terms.min_bet, max: terms.max_bet })
        }
    }

    /// What staff know it by.
    pub fn name(&self) -> String {
        self.table.qualify(&self.period_id)
    }

    /// Whether the revealed seed matches its commitment and gives the winner. `None` until it is revealed.
    pub fn seed_check(&self) -> Option<bool> {
        let Outcome { winner, totals, server_seed, client_seed, .. } = self.outcome.as_ref()?;
        let drawn = winning_color(server_seed, client_seed, self.draw_mode, deciding(totals));
        Some(server_seed.commitment() == self.commitment && winner.is_none_or(|winner| winner == drawn))
    }
}

/// Totals sway only a draw of `classic`, which has one currency.
pub(super) fn deciding(totals: &BTreeMap<Currency, Totals>) -> Totals {
    totals.values().next().copied().unwrap_or_default()
}

row! {
    /// The stored period, secrets included. Its types take whatever is stored, so the audit can name what is wrong.
    pub(super) struct Row {
        pub id: i64,
        /// With its table, beside `classic`.
        pub name: String,
        pub status: String,
        day: i64,
        starts_at: Timestamp,
        period_seconds: i64,
        betting_seconds: i64,
        utc_offset_seconds: i64,
        currency: String,
        decimals: i64,
        multiplier_millionths: i64,
        draw_mode: String,
        limits: Option<(Money, Money)>,
        server_seed: String,
        hashed_server_seed: String,
        winning_color: Option<String>,
        classic_totals: (i64, i64, i64),
        completed_at: Option<Timestamp>,
        client_seed: Option<String>,
        totals: Option<String>,
        pub paid_through: i64,
        table_id: String,
    }
}

/// The query for the [`Row`]s that `$rest` selects.
macro_rules! select_periods {
    ($rest:literal) => {
        concat!(
            "SELECT id, period_id, status, day, starts_at, period_seconds, betting_seconds, utc_offset_seconds,
                    currency, decimals, multiplier_millionths, draw_mode, min_bet, max_bet, server_seed,
                    hashed_server_seed, winning_color, total_green, total_purple, total_red, completed_at,
                    client_seed, totals, paid_through, table_id
             FROM color_periods ",
            $rest
        )
    };
}
pub(super) use select_periods;

impl Row {
    pub fn has_result(&self) -> bool {
        [PAYING, COMPLETED].contains(&&*self.status)
    }

    pub fn seed(&self) -> ServerSeed {
        ServerSeed::from_text(&self.server_seed)
    }

    pub fn winner(&self) -> QueryResult<Option<Color>> {
        self.winning_color.as_deref().map(str::parse).transpose().map_err(corrupt)
    }

    pub fn totals(&self) -> QueryResult<BTreeMap<Currency, Totals>> {
        let stored: BTreeMap<Currency, [i64; 3]> = match &self.totals {
            Some(json) => serde_json::from_str(json).map_err(corrupt)?,
            None => [(self.currency.parse().map_err(corrupt)?, self.classic_totals.into())].into(),
        };
        Ok(stored.into_iter().map(|(currency, totals)| (currency, Totals(totals.map(Money)))).collect())
    }

    /// Once it has its result.
    pub fn client_seed(&self) -> &str {
        self.client_seed.as_ref().unwrap_or(&self.name)
    }

    /// The one place that decides what is shown of a period.
    pub fn public(&self) -> QueryResult<Arc<Period>> {
        let status = match &*self.status {
            ACTIVE => Status::Active,
            BETTING_CLOSED | PAYING => Status::BettingClosed,
            COMPLETED => Status::Completed,
            _ => return Err(corrupt("a period's status is unknown")),
        };
        let outcome = match status {
            Status::Completed => Some(Outcome {
                winner: self.winner()?,
                totals: self.totals()?,
                client_seed: self.client_seed().to_owned(),
                server_seed: self.seed(),
                completed_at: self.completed_at.ok_or_else(|| corrupt("it has no time of completion"))?,
            }),
            Status::Active | Status::BettingClosed => None,
        };
        let schedule = Schedule {
            period_seconds: self.period_seconds.try_into().map_err(corrupt)?,
            betting_seconds: self.betting_seconds.try_into().map_err(corrupt)?,
            utc_offset_seconds: self.utc_offset_seconds.try_into().map_err(corrupt)?,
        };
        let table: TableId = self.table_id.parse().map_err(corrupt)?;
        let denomination = || -> QueryResult<_> {
            let currency = self.currency.parse().map_err(corrupt)?;
            Ok(Denomination { currency, decimals: self.decimals.try_into().map_err(corrupt)? })
        };
        Ok(Arc::new(Period {
            id: self.id,
            period_id: self.name.strip_prefix(&table.qualify("")).unwrap_or(&self.name).to_owned(),
            status,
            slot: Slot { schedule, day: self.day, start: self.starts_at },
            denomination: table.is_classic().then(denomination).transpose()?,
            table,
            multiplier: Multiplier::from_millionths(self.multiplier_millionths).map_err(corrupt)?,
            draw_mode: self.draw_mode.parse().map_err(corrupt)?,
            limits: self.limits.map(|(min, max)| Limits { min, max }),
            commitment: self.hashed_server_seed.clone(),
            outcome,
        }))
    }
}

pub(super) fn latest(db: &mut Db, table: &TableId) -> QueryResult<Option<Row>> {
    sql!(select_periods!("WHERE table_id = ? ORDER BY id DESC LIMIT 1"), table.as_str())
        .get_result(db)
        .optional()
}

pub(super) fn load(db: &mut Db, id: i64) -> QueryResult<Arc<Period>> {
    cached!(select_periods!("WHERE id = ?"), id).get_result::<Row>(db)?.public()
}

pub(super) fn named(db: &mut Db, name: &str) -> QueryResult<Option<Row>> {
    sql!(select_periods!("WHERE period_id = ?"), name).get_result(db).optional()
}
