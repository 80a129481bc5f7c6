//! What a table costs and pays, for showing before anyone sits down.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use actix_web::get;
use actix_web::web::{Data, Path, Query};
use croupier_actors::games::monopoly::GameCode;
use croupier_rules::money::{AmountError, Currency, Money};
use croupier_rules::monopoly::{ColorCode, MAX_SEATS, MIN_SEATS, Player, PlayerName, Rake, Split, Table};
use serde::{Deserialize, Deserializer, Serialize, de};
use utoipa::{IntoParams, ToSchema};

use super::{Running, views};
use crate::transport::wire::{AsText, Page};
use crate::transport::{ApiResult, ok};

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
pub struct RoomView {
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    bot: bool,
}

impl RoomView {
    pub fn new(game_id: GameCode, table: &Table) -> Self {
        let seated =
            |player: Player| Seated { name: player.name, color_code: player.color, bot: player.is_bot };
        RoomView {
            game_id,
            started: table.has_started(),
            stake_amount: views::money(table, views::stake_amount(table)),
            currency: views::currency(table),
            seats: table.seat_count(),
            max_seats: MAX_SEATS,
            players: table.players().into_iter().map(seated).collect(),
            hashed_server_seed: table.commitment(),
            prizes: Prizes::of(table),
        }
    }
}

/// An open table's stake, seats and prizes.
#[utoipa::path]
#[get("/api/monopoly/rooms/{gameId}")]
pub async fn room(game: Data<Running>, game_id: Path<String>) -> ApiResult<RoomView> {
    let code = game_id.parse()?;
    ok(RoomView::new(code, &game.monopoly.look_up(code).await?))
}

/// A page of a list that has no lasting order to hold a cursor.
#[derive(Deserialize, IntoParams)]
pub struct Slice {
    /// Any, unless told.
    #[serde(default, deserialize_with = "blank_as_none")]
    pub currency: Option<Currency>,
    /// 50 unless told, and at most 500.
    #[param(value_type = Option<u32>)]
    limit: Option<NonZeroU32>,
    /// How many rows to skip.
    #[serde(default)]
    pub offset: usize,
}

impl Slice {
    pub fn limit(&self) -> usize {
        self.limit.map_or(50, NonZeroU32::get).min(Page::MAX_ROWS) as usize
    }
}

fn blank_as_none<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Currency>, D::Error> {
    let text = String::deserialize(deserializer)?;
    (!text.trim().is_empty()).then(|| text.parse().map_err(de::Error::custom)).transpose()
}

/// The public lobbies with a seat to take, oldest first. Free tables are listed with every currency.
#[utoipa::path(params(Slice))]
#[get("/api/monopoly/rooms")]
pub async fn rooms(game: Data<Running>, slice: Query<Slice>) -> ApiResult<Vec<RoomView>> {
    let lobbies = game.monopoly.public_lobbies(slice.currency, slice.offset, slice.limit());
    ok(lobbies.iter().map(|(code, table)| RoomView::new(*code, table)).collect())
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
