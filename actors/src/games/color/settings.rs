//! `game_settings`, which operators may edit by hand, and the last good copy that stands in for a bad edit.

use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{
    CurrencyTerms, GameTx, WalletError, is_coin, row, sql, standard_decimals, wraps_wallet_errors,
};
use croupier_rules::color::{DrawMode, InvalidSetting, Limits, Multiplier, Settings, SettingsChange};
use croupier_rules::money::{Currency, Denomination, Money};
use diesel::prelude::*;

use super::ColorGame;
use super::tables::MAX_TABLES;

/// A new database's limits, in whole units of its currency.
const FIRST_LIMITS: [i64; 2] = [10, 10_000];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameSettings {
    pub settings: Settings,
    /// What the game is played in.
    pub denomination: Denomination,
}

impl GameSettings {
    /// `None` while the game is paused, until limits are saved in its currency.
    pub fn limits(&self) -> Option<Limits> {
        self.settings.limits_in(self.denomination)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error(transparent)]
    Invalid(#[from] InvalidSetting),
    #[error("There can be at most {MAX_TABLES} tables, those that are switched off included")]
    TooManyTables,
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(SettingsError);

row! {
    #[derive(Debug)]
    struct Row {
        period_duration: i64,
        betting_duration: i64,
        win_multiplier: String,
        draw_mode: String,
        min_bet_minor_units: i64,
        max_bet_minor_units: i64,
        limits_currency: String,
        limits_decimals: i64,
    }
}

impl Row {
    fn checked(&self) -> Result<Settings, Box<dyn std::error::Error + Send + Sync>> {
        let decimals = u8::try_from(self.limits_decimals).ok().filter(|&it| it <= Denomination::MAX_DECIMALS);
        let settings = Settings {
            // Zero is out of bounds too, and gets the message that names the field.
            period_seconds: self.period_duration.try_into().unwrap_or(0),
            betting_seconds: self.betting_duration.try_into().unwrap_or(0),
            multiplier: self.win_multiplier.parse()?,
            draw_mode: self.draw_mode.parse()?,
            limits: Limits { min: Money(self.min_bet_minor_units), max: Money(self.max_bet_minor_units) },
            limits_denomination: Denomination {
                currency: self.limits_currency.parse()?,
                decimals: decimals.ok_or("limits_decimals must be 0 to 8")?,
            },
        };
        Ok(settings.checked()?)
    }
}

/// What `game_settings` says, or why that cannot be used.
fn edited(db: &mut Db) -> QueryResult<Result<Settings, String>> {
    // SQLite keeps `2.05` as a float. Fifteen digits give back exactly the decimal that was typed.
    let row = sql!(
        "SELECT period_duration, betting_duration,
                CASE typeof(win_multiplier) WHEN 'real' THEN printf('%.15g', win_multiplier)
                                            WHEN 'text' THEN win_multiplier
                                            ELSE quote(win_multiplier) END,
                draw_mode, min_bet_minor_units, max_bet_minor_units, limits_currency, limits_decimals
         FROM game_settings"
    )
    .get_result::<Row>(db);
    match row {
        Ok(row) => Ok(row.checked().map_err(|cause| format!("{cause}; found {row:?}"))),
        Err(diesel::NotFound) => Ok(Err("its row is missing".to_owned())),
        Err(diesel::result::Error::DeserializationError(cause)) => Ok(Err(cause.to_string())),
        Err(failure) => Err(failure),
    }
}

fn last_good(db: &mut Db) -> QueryResult<Settings> {
    let row: Row = sql!(
        "SELECT period_duration, betting_duration, win_multiplier, draw_mode, min_bet_minor_units,
                max_bet_minor_units, limits_currency, limits_decimals
         FROM color_good_settings"
    )
    .get_result(db)?;
    row.checked().map_err(corrupt)
}

/// A currency that is not set up yet has its standard decimals, so that the server can start and then enable it.
fn denomination(db: &mut Db, currency: Currency) -> QueryResult<Denomination> {
    let set_up = CurrencyTerms::find(db, currency)?.map(|terms| terms.denomination.decimals);
    let decimals = set_up.or(standard_decimals(currency));
    Ok(Denomination {
        currency,
        decimals: decimals.ok_or_else(|| corrupt("the game's currency is unknown"))?,
    })
}

pub(super) fn read(db: &mut Db, currency: Currency) -> QueryResult<GameSettings> {
    let settings = edited(db)?.or_else(|_| last_good(db))?;
    Ok(GameSettings { settings, denomination: denomination(db, currency)? })
}

/// The settings for a period that is about to open.
pub(super) fn adopt(tx: &mut GameTx, currency: Currency) -> QueryResult<GameSettings> {
    match edited(tx.db())? {
        Ok(settings) => keep_as_good(tx, &settings)?,
        Err(cause) => tx.after_commit(move || {
            tracing::warn!(?cause, "game_settings cannot be used; the last good settings stay");
        }),
    }
    read(tx.db(), currency)
}

pub(super) fn change(
    tx: &mut GameTx,
    currency: Currency,
    change: &SettingsChange,
) -> Result<[GameSettings; 2], SettingsError> {
    let before = read(tx.db(), currency)?;
    let settings = before.settings.changed(change, before.denomination)?;
    save(tx, &settings)?;
    tx.after_commit(move || tracing::info!(?settings, "colour settings saved"));
    Ok([before, GameSettings { settings, ..before }])
}

/// Gives a new database its settings.
pub(super) fn prepare(tx: &mut GameTx, game: ColorGame) -> Result<(), WalletError> {
    standard_decimals(game.currency).ok_or(WalletError::CurrencyDisabled(game.currency))?;
    if last_good(tx.db()).optional()?.is_some() {
        return Ok(());
    }
    let mut limits_denomination = denomination(tx.db(), game.currency)?;
    // No default suits a coin, so such a game starts paused, as if it had just been changed from play money.
    if is_coin(game.currency) {
        limits_denomination = denomination(tx.db(), Currency::DEMO)?;
    }
    let [min, max] = FIRST_LIMITS.map(|units| Money(units * 10_i64.pow(limits_denomination.decimals.into())));
    let settings = Settings {
        period_seconds: game.schedule.period_seconds,
        betting_seconds: game.schedule.betting_seconds,
        multiplier: Multiplier::STANDARD,
        draw_mode: DrawMode::LowestTotal,
        limits: Limits { min, max },
        limits_denomination,
    };
    Ok(save(tx, &settings.checked().map_err(corrupt)?)?)
}

fn save(tx: &mut GameTx, settings: &Settings) -> QueryResult<()> {
    keep_as_good(tx, settings)?;
    sql!(
        "REPLACE INTO game_settings
         SELECT id, period_duration, betting_duration, CAST(win_multiplier AS REAL), draw_mode,
                min_bet_minor_units, max_bet_minor_units, limits_currency, limits_decimals
         FROM color_good_settings"
    )
    .execute(tx.db())
    .map(drop)
}

fn keep_as_good(tx: &mut GameTx, settings: &Settings) -> QueryResult<()> {
    let multiplier = settings.multiplier.decimal().to_string();
    sql!(
        "REPLACE INTO color_good_settings VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?)",
        settings.period_seconds,
        settings.betting_seconds,
        &multiplier,
        settings.draw_mode.name(),
        settings.limits.min,
        settings.limits.max,
        &settings.limits_denomination.currency,
        settings.limits_denomination.decimals
    )
    .execute(tx.db())
    .map(drop)
}
