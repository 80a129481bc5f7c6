//! The tables beside `classic`, and each table's ceiling on what the house can lose.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{CurrencyTerms, GameTx, cached, sql};
use croupier_rules::color::{DrawnSettings, InvalidSetting, Multiplier, SettingsChange, Totals};
use croupier_rules::money::{Currency, Money};
use diesel::prelude::*;

use super::SettingsError;

/// With `classic`, and those that are switched off.
pub const MAX_TABLES: usize = 8;
const CLASSIC: &str = "classic";
/// The id of the clock of `classic`, and so no table's.
const MAIN_CLOCK: &str = "main";
const WIN_CAPS_IN_A_CEILING: i64 = 10;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableId(Arc<str>);

impl TableId {
    pub fn classic() -> TableId {
        TableId(CLASSIC.into())
    }

    pub fn is_classic(&self) -> bool {
        self.as_str() == CLASSIC
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn clock_id(&self) -> &str {
        if self.is_classic() { MAIN_CLOCK } else { self.as_str() }
    }

    /// What tells one of its periods from every other table's.
    pub(super) fn qualify(&self, period_id: &str) -> String {
        if self.is_classic() { period_id.to_owned() } else { format!("{self}-{period_id}") }
    }

    /// The name of a player's chain of bets. Beside `classic`, each currency has its own.
    pub(super) fn chain(&self, currency: Currency) -> String {
        if self.is_classic() { CLASSIC.to_owned() } else { format!("{self} {currency}") }
    }
}

impl FromStr for TableId {
    type Err = InvalidSetting;

    fn from_str(text: &str) -> Result<Self, InvalidSetting> {
        let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
        let is_valid = (1..=24).contains(&text.len()) && text.bytes().all(is_allowed) && text != MAIN_CLOCK;
        let rule = "it must be 1 to 24 small letters, digits or _, and not \"main\"";
        is_valid.then(|| TableId(text.into())).ok_or(InvalidSetting::Rule { field: "table", rule })
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Clone, Debug)]
pub struct DrawnTable {
    pub id: TableId,
    pub settings: DrawnSettings,
    pub enabled: bool,
}

/// What staff ask for. Whatever is `None` or not named stays as it is.
#[derive(Default)]
pub struct TableChange {
    pub settings: SettingsChange,
    pub enabled: Option<bool>,
    /// `None` goes back to the default.
    pub ceilings: BTreeMap<Currency, Option<String>>,
}

/// In the order in which they were added.
pub(super) fn drawn(db: &mut Db) -> QueryResult<Vec<DrawnTable>> {
    let rows: Vec<(String, i64, i64, i64, bool)> =
        sql!("SELECT id, period_seconds, betting_seconds, multiplier_millionths, enabled FROM color_tables ORDER BY rowid")
            .load(db)?;
    let read = |(id, period, betting, millionths, enabled): (String, i64, i64, i64, bool)| {
        let settings = DrawnSettings {
            period_seconds: period.try_into().unwrap_or(0),
            betting_seconds: betting.try_into().unwrap_or(0),
            multiplier: Multiplier::from_millionths(millionths)?,
        };
        Ok(DrawnTable { id: id.parse()?, settings: settings.checked()?, enabled })
    };
    rows.into_iter().map(read).collect::<Result<_, InvalidSetting>>().map_err(corrupt)
}

pub(super) fn find(db: &mut Db, id: &TableId) -> QueryResult<Option<DrawnTable>> {
    Ok(drawn(db)?.into_iter().find(|table| table.id == *id))
}

/// `classic` comes first.
pub(super) fn ids(db: &mut Db) -> QueryResult<Vec<TableId>> {
    Ok([TableId::classic()].into_iter().chain(drawn(db)?.into_iter().map(|table| table.id)).collect())
}

/// Adds the table if it is new.
pub(super) fn change(tx: &mut GameTx, id: &TableId, change: &TableChange) -> Result<(), SettingsError> {
    if !id.is_classic() {
        let before = find(tx.db(), id)?;
        if before.is_none() && ids(tx.db())?.len() >= MAX_TABLES {
            return Err(SettingsError::TooManyTables);
        }
        let (settings, enabled) =
            before.map_or((DrawnSettings::FAIR, true), |table| (table.settings, table.enabled));
        let DrawnSettings { period_seconds, betting_seconds, multiplier } =
            settings.changed(&change.settings)?;
        sql!(
            "INSERT INTO color_tables VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET period_seconds = ?2, betting_seconds = ?3, multiplier_millionths = ?4, enabled = ?5",
            id.as_str(),
            period_seconds,
            betting_seconds,
            multiplier.millionths(),
            change.enabled.unwrap_or(enabled)
        )
        .execute(tx.db())?;
    }
    for (currency, text) in &change.ceilings {
        sql!("DELETE FROM color_ceilings WHERE table_id = ? AND currency = ?", id.as_str(), currency)
            .execute(tx.db())?;
        let Some(text) = text else { continue };
        let unknown =
            InvalidSetting::Rule { field: "maxHouseLoss", rule: "it names a currency that is not set up" };
        let denomination = CurrencyTerms::find(tx.db(), *currency)?.ok_or(unknown)?.denomination;
        let amount = denomination
            .parse(text)
            .map_err(|cause| InvalidSetting::Amount { field: "maxHouseLoss", cause })?;
        let exact = denomination.decimal(amount).normalize().to_string();
        sql!("INSERT INTO color_ceilings VALUES (?, ?, ?)", id.as_str(), currency, &exact)
            .execute(tx.db())?;
    }
    Ok(())
}

pub(super) fn ceilings(db: &mut Db, id: &TableId) -> QueryResult<Vec<(String, String)>> {
    sql!("SELECT currency, amount FROM color_ceilings WHERE table_id = ?", id.as_str()).load(db)
}

/// How near a period of a random draw is to its ceiling, in one currency.
pub struct Exposure {
    pub ceiling: Money,
    /// Otherwise it follows the currency's win cap.
    pub is_ceiling_set: bool,
    pub totals: Totals,
}

impl Exposure {
    pub(super) fn read(
        db: &mut Db,
        table: &TableId,
        period: i64,
        terms: &CurrencyTerms,
    ) -> QueryResult<Exposure> {
        let currency = &terms.denomination.currency;
        let set = cached!(
            "SELECT amount FROM color_ceilings WHERE table_id = ? AND currency = ?",
            table.as_str(),
            currency
        );
        let set = set.get_result::<String>(db).optional()?;
        let set = set.and_then(|text| terms.denomination.parse(&text).ok());
        let totals = cached!(
            "SELECT green, purple, red FROM color_open_totals WHERE period = ? AND currency = ?",
            period,
            currency
        );
        let totals = totals.get_result::<(Money, Money, Money)>(db).optional()?;
        Ok(Exposure {
            ceiling: set.unwrap_or(Money(terms.max_win.0.saturating_mul(WIN_CAPS_IN_A_CEILING))),
            is_ceiling_set: set.is_some(),
            totals: Totals(totals.unwrap_or_default().into()),
        })
    }
}
