//! Gross gaming revenue, and what the accounts hold. No figure adds one currency to another.

use actix_web::get;
use actix_web::web::Query;
use croupier_actors::Services;
use croupier_ledger::WalletError;
use croupier_rules::money::Currency;
use rust_decimal::Decimal;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::{Staff, may};
use crate::kit::days::{Days, day_name, today};
use crate::kit::spreadsheet::{Cell, Format, Report, Row};
use crate::settings::Settings;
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
    const COLUMNS: &[&str] = &[
        "day",
        "game",
        "currency",
        "stakes",
        "wins",
        "refunds",
        "bonusWins",
        "ggr",
        "rounds",
        "theoreticalWins",
        "actualReturn",
        "theoreticalReturn",
    ];

    fn cells(&self) -> Vec<Cell> {
        let mut cells = vec![Cell::text(&self.day), Cell::text(&self.game), Cell::text(self.currency)];
        cells.extend(
            [self.stakes, self.wins, self.refunds, self.bonus_wins, self.ggr].map(|sum| Cell::number(sum.0)),
        );
        cells.extend([Cell::number(self.rounds), Cell::number(self.theoretical_wins.0)]);
        let percent = |share: Option<AsText>| share.map_or(Cell::text(""), |share| Cell::number(share.0));
        cells.extend([self.actual_return, self.theoretical_return].map(percent));
        cells
    }
}

/// Gross gaming revenue for each day, game and currency, by the day on which a round ended.
#[utoipa::path(params(Days, Format))]
#[get("/api/admin/reports/ggr")]
async fn ggr(
    services: Shared<Services>,
    settings: Shared<Settings>,
    _: Staff<may::Review>,
    days: Query<Days>,
    format: Query<Format>,
) -> Result<Report<Revenue>, ApiError> {
    let offset = settings.reports.utc_offset.seconds;
    let (from, to) = days.first_and_last(today(services.clock.now(), &settings))?;
    let (sums, catalog) = (services.revenue(from..to + 1, offset).await?, services.currencies.current());
    let mut rows = Vec::new();
    for ((day, (game, currency)), takings) in sums {
        let decimals = catalog.denomination(currency)?.decimals.into();
        let exact = |units, scale| {
            Decimal::try_from_i128_with_scale(units, scale).map(AsText).map_err(|_| WalletError::Storage)
        };
        let percent = |basis_points: Option<i128>| basis_points.map(|points| exact(points, 2)).transpose();
        rows.push(Revenue {
            day: day_name(day),
            game,
            currency,
            stakes: exact(takings.stakes, decimals)?,
            wins: exact(takings.wins, decimals)?,
            refunds: exact(takings.refunds, decimals)?,
            bonus_wins: exact(takings.bonus_wins, decimals)?,
            ggr: exact(takings.ggr(), decimals)?,
            rounds: takings.rounds.try_into().map_err(|_| WalletError::Storage)?,
            theoretical_wins: exact(takings.theoretical_wins(), decimals)?,
            actual_return: percent(takings.actual_return())?,
            theoretical_return: percent(takings.theoretical_return())?,
        });
    }
    format.reply(&format!("ggr-{}-to-{}", day_name(from), day_name(to)), rows)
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
    const COLUMNS: &[&str] =
        &["currency", "players", "playerBalances", "openRounds", "openStakes", "ggr", "netDeposits"];

    fn cells(&self) -> Vec<Cell> {
        vec![
            Cell::text(self.currency),
            Cell::number(self.players),
            Cell::number(self.player_balances.0),
            Cell::number(self.open_rounds),
            Cell::number(self.open_stakes.0),
            Cell::number(self.ggr.0),
            Cell::number(self.net_deposits.0),
        ]
    }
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
        let denomination = catalog.denomination(currency)?;
        let exact = |amount| denomination.decimal(amount);
        rows.push(Balances {
            currency,
            players: held.players,
            player_balances: AsText(exact(held.player_balances)),
            open_rounds: held.open_rounds,
            open_stakes: AsText(exact(held.open_stakes)),
            ggr: AsText(Decimal::from_i128_with_scale(
                i128::from(held.house.0) + i128::from(held.bonus.0),
                denomination.decimals.into(),
            )),
            net_deposits: AsText(Decimal::from_i128_with_scale(
                -i128::from(held.cashier.0),
                denomination.decimals.into(),
            )),
        });
    }
    format.reply("balances", rows)
}
