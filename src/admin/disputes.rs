//! Finding what a complaint is about, and calling off what is still open.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use croupier_actors::disputes::SeatMatch;
use croupier_actors::mines::MinesError;
use croupier_actors::monopoly::TableError;
use croupier_actors::wallet::{StakeId, WalletError};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Reason;
use super::players::PlayerSummary;
use super::timeline::{MovementView, StakeView};
use crate::app::App;
use crate::openapi::Routes;
use crate::web::wire::Time;
use crate::web::{ApiError, ApiResult, Body, Staff, may, ok};

const MAX_SEARCH_CHARS: usize = 200;

pub fn routes(config: &mut Routes) {
    config.service(search).service(void_round).service(void_period).service(void_room);
}

#[derive(Deserialize, IntoParams)]
struct Search {
    /// Part of a player's id, nickname or name at a table, or the id of a round, period, room or transaction.
    #[serde(default)]
    q: String,
}

#[derive(Serialize, ToSchema)]
struct Matches {
    players: Vec<PlayerSummary>,
    round: Option<StakeView>,
    period: Option<String>,
    room: Option<String>,
    transactions: Vec<MovementView>,
    seats: Vec<NamedSeat>,
}

/// A name that was used at a Monopoly table.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct NamedSeat {
    name: String,
    room: String,
    /// Null at a free table.
    player_id: Option<String>,
    at: Time,
}

/// Everything that a text names. An empty one finds the newest players.
#[utoipa::path(params(Search))]
#[get("/api/admin/search")]
async fn search(app: Data<App>, _: Staff<may::View>, query: Query<Search>) -> ApiResult<Matches> {
    if query.q.chars().count() > MAX_SEARCH_CHARS {
        return Err(ApiError::bad_request(format!(
            "Invalid search: no id is longer than {MAX_SEARCH_CHARS} characters"
        ))
        .at("q"));
    }
    let (found, catalog) =
        (app.services.search(query.into_inner().q).await?, app.services.currencies.current());
    let seat = |SeatMatch { name, room, player_id, at }| NamedSeat { name, room, player_id, at: Time(at) };
    ok(Matches {
        seats: found.seats.into_iter().map(seat).collect(),
        players: found.players.into_iter().map(Into::into).collect(),
        round: found.round.map(|stake| StakeView::new(&stake, &catalog)).transpose()?,
        period: found.period,
        room: found.room,
        transactions: found
            .transactions
            .iter()
            .map(|found| MovementView::new(found, &catalog))
            .collect::<Result<_, _>>()?,
    })
}

fn not_open(what: &str) -> ApiError {
    ApiError::conflict(format!("There is no open {what} with this id; it may just have ended"))
}

/// Call off an open Mines round, and refund its stake.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/rounds/{id}/void")]
async fn void_round(
    app: Data<App>,
    caller: Staff<may::Assist>,
    id: Path<i64>,
    Body(body): Body<Reason>,
) -> ApiResult<bool> {
    match app.mines.void_round(StakeId(*id), caller.because(body.reason)?).await {
        Ok(()) => ok(true),
        Err(MinesError::Wallet(error)) if error != WalletError::Stale => Err(error.into()),
        Err(_) => Err(not_open("Mines round")),
    }
}

/// Call off the open colour period, and refund all its bets.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/periods/{id}/void")]
async fn void_period(
    app: Data<App>,
    caller: Staff<may::Assist>,
    id: Path<String>,
    Body(body): Body<Reason>,
) -> ApiResult<bool> {
    let (author, game) = (caller.because(body.reason)?, app.color.clone());
    let voided = app.services.wallet.request(move |tx| {
        game.void_period(tx, &id)?;
        author.record_void(tx, &format!("period:{id}"))
    });
    match voided.await {
        Ok(()) => ok(true),
        Err(WalletError::Stale) => Err(not_open("period")),
        Err(error) => Err(error.into()),
    }
}

/// Call off an open Monopoly table, and refund all its stakes.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/rooms/{id}/void")]
async fn void_room(
    app: Data<App>,
    caller: Staff<may::Assist>,
    id: Path<String>,
    Body(body): Body<Reason>,
) -> ApiResult<bool> {
    let author = caller.because(body.reason)?;
    match app.services.void_monopoly_table(id.parse().map_err(|_| not_open("room"))?, author).await {
        Ok(()) => ok(true),
        Err(error) if error == TableError::GAME_NOT_FOUND => Err(not_open("room")),
        Err(error) => Err(error.into()),
    }
}
