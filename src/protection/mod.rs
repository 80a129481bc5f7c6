//! Player protection over REST: the same two routes for the player, the staff and the operator's platform.

mod activity;
mod annulment;
mod request;
mod views;

use actix_web::web::Path;
use actix_web::{get, put};
use croupier_actors::Services;
use croupier_actors::kit::Writing;
use croupier_actors::players::{self, Holding};
use croupier_ledger::Author;
use croupier_ledger::protection::Protection;
use croupier_rules::money::{Currency, Money};
use croupier_rules::protection::Party;

use crate::access::{InSession, Operator, SignedIn, Staff, may};
use crate::transport::limits::{Allowance, LOG_ENTRY_BYTES};
use crate::transport::wire::ExternalId;
use crate::transport::{ApiResult, Body, Routes, Shared, ok};
use request::LimitsRequest;
use views::LimitsView;

pub use views::{break_field, limit_field};

pub fn routes(config: &mut Routes) {
    config
        .configure(activity::routes)
        .service(annulment::annul)
        .service(own_limits)
        .service(set_own_limits)
        .service(limits_for_staff)
        .service(set_limits_as_staff)
        .service(limits_for_operator)
        .service(set_limits_as_operator);
}

/// Your limits and breaks.
#[utoipa::path]
#[get("/api/user/limits")]
async fn own_limits(services: Shared<Services>, SignedIn(account): SignedIn) -> ApiResult<LimitsView> {
    ok(LimitsView::new(&services.limits_and_breaks(account.player).await?))
}

/// Set your own loss limits, take a time-out or exclude yourself. `currency` defaults to the token's.
#[utoipa::path(request_body = LimitsRequest)]
#[put("/api/user/limits")]
async fn set_own_limits(
    services: Shared<Services>,
    protection: Shared<Protection>,
    allowance: Allowance,
    InSession { account, session }: InSession,
    Body(mut body): Body<LimitsRequest>,
) -> ApiResult<LimitsView> {
    // Each change is logged for good. Nobody with real money at stake is ever refused one.
    let is_real = |held: &Holding| {
        held.currency != Currency::DEMO && (held.balance > Money::ZERO || held.last_played_at.is_some())
    };
    if !services.holdings_of(account.player).await?.iter().any(is_real) {
        allowance.store(Writing::Move, LOG_ENTRY_BYTES)?;
    }
    body.currency.get_or_insert(account.currency);
    let author = Author::player();
    body.apply(&services, &protection, Party::Player, author, move |tx| {
        Ok(session.check().and_then(|()| tx.player(account.player))?)
    })
    .await
}

/// A player's limits and breaks.
#[utoipa::path]
#[get("/api/admin/players/{playerId}/limits")]
async fn limits_for_staff(
    services: Shared<Services>,
    _: Staff<may::View>,
    player_id: Path<String>,
) -> ApiResult<LimitsView> {
    limits_of(&services, player_id.into_inner()).await
}

/// Set the staff's limits and breaks for a player. A `reason` is required.
#[utoipa::path(request_body = LimitsRequest)]
#[put("/api/admin/players/{playerId}/limits")]
async fn set_limits_as_staff(
    services: Shared<Services>,
    protection: Shared<Protection>,
    staff: Staff<may::Assist>,
    player_id: Path<String>,
    Body(mut body): Body<LimitsRequest>,
) -> ApiResult<LimitsView> {
    let author = staff.because(body.reason.take())?;
    let player = services.known_player(player_id.into_inner()).await?;
    body.apply(&services, &protection, Party::Staff, author, move |_| Ok(player)).await
}

/// A player's limits and breaks.
#[utoipa::path]
#[get("/api/operator/players/{playerId}/limits")]
async fn limits_for_operator(
    services: Shared<Services>,
    _: Operator,
    player_id: Path<String>,
) -> ApiResult<LimitsView> {
    limits_of(&services, player_id.into_inner()).await
}

/// Set the operator's limits and breaks for a player, who need not have played here yet.
#[utoipa::path(request_body = LimitsRequest, params(("playerId" = String, Path)))]
#[put("/api/operator/players/{playerId}/limits")]
async fn set_limits_as_operator(
    services: Shared<Services>,
    protection: Shared<Protection>,
    operator: Operator,
    player_id: Path<String>,
    Body(mut body): Body<LimitsRequest>,
) -> ApiResult<LimitsView> {
    let player_id = ExternalId(player_id.into_inner()).checked("playerId")?;
    let author = operator.author_with(body.reason.take())?;
    body.apply(&services, &protection, Party::Operator, author, move |tx| {
        players::find_or_create(tx, &player_id)
    })
    .await
}

async fn limits_of(services: &Services, player_id: String) -> ApiResult<LimitsView> {
    let player = services.known_player(player_id).await?;
    ok(LimitsView::new(&services.limits_and_breaks(player.id).await?))
}
