//! Finding what a complaint is about, and calling off what is still open.

use std::collections::BTreeMap;

use actix_web::web::Query;
use actix_web::{HttpRequest, get, post};
use croupier_actors::Services;
use croupier_actors::kit::SeatMatch;
use croupier_ledger::WalletError;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::ChangeReason;
use super::players::PlayerSummary;
use super::timeline::{MovementView, StakeView};
use crate::access::{Staff, may};
use crate::transport::wire::Time;
use crate::transport::{ApiError, ApiResult, Body, Routes, Shared, no_such_route, ok};

const MAX_SEARCH_CHARS: usize = 200;

pub fn routes(config: &mut Routes) {
    config.service(search).service(void);
}

#[derive(Deserialize, IntoParams)]
struct Search {
    /// Part of a player's id, nickname or name at a table, or the id of a round, period, room or transaction.
    #[serde(default)]
    q: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Matches {
    players: Vec<PlayerSummary>,
    /// `/api/admin/players?q=` has them all.
    more_players: bool,
    round: Option<StakeView>,
    /// The id of each kind of shared round, such as a `period`, if the text names one.
    #[serde(flatten)]
    shared: BTreeMap<String, Option<String>>,
    transactions: Vec<MovementView>,
    seats: Vec<NamedSeat>,
}

/// A name that was used in a shared round.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct NamedSeat {
    name: String,
    kind: &'static str,
    id: String,
    /// The same as `id`.
    room: String,
    /// Null for a seat that belongs to no account.
    player_id: Option<String>,
    at: Time,
}

/// Everything that a text names. An empty one finds the newest players.
#[utoipa::path(params(Search))]
#[get("/api/admin/search")]
async fn search(services: Shared<Services>, _: Staff<may::View>, query: Query<Search>) -> ApiResult<Matches> {
    if query.q.chars().count() > MAX_SEARCH_CHARS {
        let why = format!("no id is longer than {MAX_SEARCH_CHARS} characters");
        return Err(ApiError::invalid("search", why).at("q"));
    }
    let (found, catalog) = (services.search(query.into_inner().q).await?, services.currencies.current());
    let (mut shared, mut seats) = (BTreeMap::new(), Vec::new());
    for (kind, matches) in found.shared {
        shared.insert(kind.to_owned(), matches.round);
        seats.extend(matches.seats.into_iter().map(|SeatMatch { name, round, player_id, at }| NamedSeat {
            name,
            kind,
            id: round.clone(),
            room: round,
            player_id,
            at: Time(at),
        }));
    }
    ok(Matches {
        seats,
        shared,
        more_players: found.has_more_players,
        players: found.players.into_iter().map(Into::into).collect(),
        round: found.round.map(|stake| StakeView::new(&stake, &catalog)).transpose()?,
        transactions: found
            .transactions
            .iter()
            .map(|found| MovementView::new(found, &catalog))
            .collect::<Result<_, _>>()?,
    })
}

/// Call off an open round, and refund all its stakes.
#[utoipa::path(request_body = ChangeReason, params(("id" = String, Path)))]
#[post("/api/admin/{kind}s/{id}/void")]
async fn void(
    services: Shared<Services>,
    caller: Staff<may::Assist>,
    request: HttpRequest,
    Body(body): Body<ChangeReason>,
) -> ApiResult<bool> {
    let (kind, id) = (request.match_info().query("kind"), request.match_info().query("id"));
    if !services.games.round_kinds().contains(&kind) {
        return no_such_route(request).await;
    }
    match services.void(kind, id.to_owned(), caller.because(body.reason)?).await {
        Err(WalletError::Stale) => {
            Err(ApiError::conflict(format!("There is no open {kind} with this id; it may just have ended")))
        }
        voided => ok(voided.map(|()| true)?),
    }
}
