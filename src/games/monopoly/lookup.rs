//! What a table costs and pays, for showing before anyone sits down.

use std::collections::BTreeMap;

use actix_web::get;
use actix_web::web::{Data, Path, Query};
use croupier_actors::games::monopoly::{GameCode, TableError};
use croupier_ledger::WalletError;
use croupier_rules::money::{AmountError, Currency, Money};
use croupier_rules::monopoly::{ColorCode, MAX_SEATS, MIN_SEATS, PlayerName, Rake, Split, Table};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Running, views};
use crate::transport::wire::AsText;
use crate::transport::{ApiError, ApiResult, ok};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prizes {
    rake_percent: AsText,
    /// For each number of seats, from the first player out to the winner.
    split: BTreeMap<usize, Vec<AsText>>,
}

impl Prizes {
    pub fn of(table: &Table) -> Self {
        Prizes::new(views::stake_amount(table), table.terms().rake, |amount| views::money(table, amount))
    }

    fn new(stake: Money, rake: Rake, text: impl Fn(Money) -> AsText) -> Self {
        let prizes = |seats| (seats, Split::of(stake, seats, rake).prizes.into_iter().map(&text).collect());
        Prizes { rake_percent: AsText(rake.percent()), split: (MIN_SEATS..=MAX_SEATS).map(prizes).collect() }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RoomView {
    #[schema(value_type = String)]
    game_id: GameCode,
    started: bool,
    stake_amount: AsText,
    currency: Option<Currency>,
    seats: usize,
    max_seats: usize,
    players: Vec<Seated>,
    hashed_server_seed: String,
    #[serde(flatten)]
    prizes: Prizes,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Seated {
    #[schema(value_type = String)]
    name: PlayerName,
    #[schema(value_type = String)]
    color_code: ColorCode,
}

/// An open table's stake, seats and prizes.
#[utoipa::path]
#[get("/api/monopoly/rooms/{gameId}")]
pub async fn room(game: Data<Running>, game_id: Path<String>) -> ApiResult<RoomView> {
    let code = game_id.parse()?;
    let table = game.monopoly.look_up(code).await?;
    let stake = views::stake_amount(&table);
    ok(RoomView {
        game_id: code,
        started: table.has_started(),
        stake_amount: views::money(&table, stake),
        currency: views::currency(&table),
        seats: table.seat_count(),
        max_seats: MAX_SEATS,
        players: table
            .players()
            .into_iter()
            .map(|player| Seated { name: player.name, color_code: player.color })
            .collect(),
        hashed_server_seed: table.commitment(),
        prizes: Prizes::of(&table),
    })
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
struct PlannedStake {
    currency: Currency,
    stake_amount: Option<String>,
}

/// The prizes of a table that is yet to be created.
#[utoipa::path(params(PlannedStake))]
#[get("/api/monopoly/split")]
pub async fn split(game: Data<Running>, planned: Query<PlannedStake>) -> ApiResult<Prizes> {
    let stake = game
        .monopoly
        .stake(planned.currency, planned.stake_amount.as_deref().ok_or(AmountError::Missing)?)?;
    ok(Prizes::new(stake.amount, game.monopoly.settings().rake, |amount| {
        AsText::money(stake.denomination, amount)
    }))
}

impl From<TableError> for ApiError {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Wallet(error) => error.into(),
            TableError::Crashed => WalletError::Busy.into(),
            error if error == TableError::GAME_NOT_FOUND => ApiError::not_found(error),
            error => ApiError::bad_request(error),
        }
    }
}
