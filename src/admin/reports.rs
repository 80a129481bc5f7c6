//! Gross gaming revenue, and what the accounts hold. No figure adds one currency to another.

use actix_web::get;
use actix_web::web::Query;
use croupier_actors::Services;
use croupier_actors::reports::{Calendar, Digest};
use croupier_ledger::WalletError;
use croupier_rules::money::Currency;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::{Staff, may};
use crate::kit::days::{self, Days};
use crate::kit::spreadsheet::{Cell, Column, Format, Report, Row};
use crate::transport::wire::AsText;
use crate::transport::{ApiError, Routes, Shared};

pub fn routes(config: &mut Routes) {
    config.service(ggr).service(balances);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Revenue {
    day: String,
    game: String,
    currency: Currency,
    stakes: AsText,
    wins: AsText,
    refunds: AsText,
    bonus_wins: AsText,
    /// Stakes less wins, refunds and bonus wins.
    ggr: AsText,
    rounds: u64,
    /// What the stakes that were played out would have won on average.
    theoretical_wins: AsText,
    /// Wins as a percentage of the stakes that were played out; null if none was.
    actual_return: Option<AsText>,
    theoretical_return: Option<AsText>,
}

impl Row for Revenue {
    const COLUMNS: &[Column<Self>] = &[
        ("day", |row| Cell::text(&row.day)),
        ("game", |row| Cell::text(&row.game)),
        ("currency", |row| Cell::text(row.currency)),
        ("stakes", |row| Cell::amount(row.stakes)),
        ("wins", |row| Cell::amount(row.wins)),
        ("refunds", |row| Cell::amount(row.refunds)),
        ("bonusWins", |row| Cell::amount(row.bonus_wins)),
        ("ggr", |row| Cell::amount(row.ggr)),
        ("rounds", |row| Cell::number(row.rounds)),
        ("theoreticalWins", |row| Cell::amount(row.theoretical_wins)),
        ("actualReturn", |row| Cell::amount(row.actual_return)),
        ("theoreticalReturn", |row| Cell::amount(row.theoretical_return)),
    ];
}

/// Gross gaming revenue for each day, game and currency, by the day on which a round ended.
#[utoipa::path(params(Days, Format))]
#[get("/api/admin/reports/ggr")]
async fn ggr(
    services: Shared<Services>,
    digest: Shared<Digest>,
    _: Staff<may::Review>,
    days: Query<Days>,
    format: Query<Format>,
) -> Result<Report<Revenue>, ApiError> {
    let days = days.range(&digest.calendar, services.clock.now())?;
    let sums = services.revenue(days.clone(), digest.calendar.clone()).await?;
    let (catalog, mut rows) = (services.currencies.current(), Vec::new());
    for ((day, (game, currency)), takings) in sums {
        let decimals = catalog.denomination(currency)?.decimals;
        rows.push(Revenue {
            day: Calendar::date(day).to_string(),
            game,
            currency,
            stakes: AsText::sum(takings.stakes, decimals)?,
            wins: AsText::sum(takings.wins, decimals)?,
            refunds: AsText::sum(takings.refunds, decimals)?,
            bonus_wins: AsText::sum(takings.bonus_wins, decimals)?,
            ggr: AsText::sum(takings.ggr(), decimals)?,
            rounds: takings.rounds.try_into().map_err(|_| WalletError::Storage)?,
            theoretical_wins: AsText::sum(takings.theoretical_wins(), decimals)?,
            actual_return: percent(takings.actual_return())?,
            theoretical_return: percent(takings.theoretical_return())?,
        });
    }
    format.reply(&days::named("ggr", &days), rows)
}

pub fn percent(basis_points: Option<i128>) -> Result<Option<AsText>, WalletError> {
    basis_points.map(|points| AsText::sum(points, 2)).transpose()
}

/// `playerBalances` + `openStakes` + `ggr` = `netDeposits`, to the minor unit.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Balances {
    currency: Currency,
    players: i64,
    player_balances: AsText,
    open_rounds: i64,
    open_stakes: AsText,
    /// Of all time, less what the free bets that are open have staked.
    ggr: AsText,
    /// Deposits less withdrawals, adjustments included.
    net_deposits: AsText,
}

impl Row for Balances {
    const COLUMNS: &[Column<Self>] = &[
        ("currency", |row| Cell::text(row.currency)),
        ("players", |row| Cell::number(row.players)),
        ("playerBalances", |row| Cell::amount(row.player_balances)),
        ("openRounds", |row| Cell::number(row.open_rounds)),
        ("openStakes", |row| Cell::amount(row.open_stakes)),
        ("ggr", |row| Cell::amount(row.ggr)),
        ("netDeposits", |row| Cell::amount(row.net_deposits)),
    ];
}

/// Total player balances and open stakes in each currency, at this moment.
#[utoipa::path(params(Format))]
#[get("/api/admin/reports/balances")]
async fn balances(
    services: Shared<Services>,
    _: Staff<may::Review>,
    format: Query<Format>,
) -> Result<Report<Balances>, ApiError> {
    let (holdings, catalog) = (services.holdings().await?, services.currencies.current());
    let mut rows = Vec::new();
    for (currency, held) in holdings {
        let decimals = catalog.denomination(currency)?.decimals;
        rows.push(Balances {
            currency,
            players: held.players,
            player_balances: AsText::sum(held.player_balances.0.into(), decimals)?,
            open_rounds: held.open_rounds,
            open_stakes: AsText::sum(held.open_stakes.0.into(), decimals)?,
            ggr: AsText::sum(i128::from(held.house.0) + i128::from(held.bonus.0), decimals)?,
            net_deposits: AsText::sum(-i128::from(held.cashier.0), decimals)?,
        });
    }
    format.reply("balances", rows)
}
