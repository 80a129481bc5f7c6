//! Player protection over REST: the same two routes for the player, the staff and the operator's platform.

mod activity;
mod annulment;
mod request;
mod views;

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, get, put};
use croupier_actors::players::{self, Holding, PlayerError};
use croupier_actors::staff::Author;
use croupier_rules::money::{Currency, Money};
use croupier_rules::protection::Party;

use crate::app::App;
use crate::limits::{LOG_ENTRY_BYTES, Writing};
use crate::openapi::Routes;
use crate::operator::ExternalId;
use crate::tokens::InSession;
use crate::web::{ApiResult, Body, Operator, SignedIn, Staff, may, ok};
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
async fn own_limits(app: Data<App>, SignedIn(account): SignedIn) -> ApiResult<LimitsView> {
    ok(LimitsView::new(&app.services.protection_standing(account.player).await?))
}

/// Set your own loss limits, take a time-out or exclude yourself. `currency` defaults to the token's.
#[utoipa::path(request_body = LimitsRequest)]
#[put("/api/user/limits")]
async fn set_own_limits(
    app: Data<App>,
    InSession { account, session }: InSession,
    request: HttpRequest,
    Body(mut body): Body<LimitsRequest>,
) -> ApiResult<LimitsView> {
    // Each change is logged for good. Nobody with real money at stake is ever refused one.
    let is_real = |held: &Holding| {
        held.currency != Currency::DEMO && (held.balance > Money::ZERO || held.last_played_at.is_some())
    };
    if !app.services.holdings_of(account.player).await?.iter().any(is_real) {
        app.limits.allowance(&request).store(Writing::Move, LOG_ENTRY_BYTES)?;
    }
    body.currency.get_or_insert(account.currency);
    let author = Author::player();
    body.apply(&app, Party::Player, author, move |tx| {
        Ok(session.check().and_then(|()| tx.player(account.player))?)
    })
    .await
}

/// A player's limits and breaks.
#[utoipa::path]
#[get("/api/admin/players/{playerId}/limits")]
async fn limits_for_staff(
    app: Data<App>,
    _: Staff<may::View>,
    player_id: Path<String>,
) -> ApiResult<LimitsView> {
    limits_of(&app, player_id.into_inner()).await
}

/// Set the staff's limits and breaks for a player. A `reason` is required.
#[utoipa::path(request_body = LimitsRequest)]
#[put("/api/admin/players/{playerId}/limits")]
async fn set_limits_as_staff(
    app: Data<App>,
    staff: Staff<may::Assist>,
    player_id: Path<String>,
    Body(mut body): Body<LimitsRequest>,
) -> ApiResult<LimitsView> {
    let author = staff.because(body.reason.take())?;
    let player =
        app.services.player_by_external_id(player_id.into_inner()).await?.ok_or(PlayerError::NotFound)?;
    body.apply(&app, Party::Staff, author, move |_| Ok(player)).await
}

/// A player's limits and breaks.
#[utoipa::path]
#[get("/api/operator/players/{playerId}/limits")]
async fn limits_for_operator(app: Data<App>, _: Operator, player_id: Path<String>) -> ApiResult<LimitsView> {
    limits_of(&app, player_id.into_inner()).await
}

/// Set the operator's limits and breaks for a player, who need not have played here yet.
#[utoipa::path(request_body = LimitsRequest, params(("playerId" = String, Path)))]
#[put("/api/operator/players/{playerId}/limits")]
async fn set_limits_as_operator(
    app: Data<App>,
    operator: Operator,
    player_id: Path<String>,
    Body(mut body): Body<LimitsRequest>,
) -> ApiResult<LimitsView> {
    let player_id = ExternalId(player_id.into_inner()).checked("playerId")?;
    let author = operator.author_with(body.reason.take())?;
    body.apply(&app, Party::Operator, author, move |tx| players::find_or_create(tx, &player_id)).await
}

async fn limits_of(app: &App, player_id: String) -> ApiResult<LimitsView> {
    let player = app.services.player_by_external_id(player_id).await?.ok_or(PlayerError::NotFound)?;
    ok(LimitsView::new(&app.services.protection_standing(player.id).await?))
}
