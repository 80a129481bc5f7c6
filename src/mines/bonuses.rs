//! Granting and cancelling free bets, by the operator's platform or by staff.

use actix_web::web::{Data, Path};
use actix_web::{delete, post};
use croupier_actors::mines::{BonusError, Grant, NewGrant};
use croupier_actors::players;
use croupier_actors::staff::Author;
use croupier_actors::wallet::{AccountKey, Tx};
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::outgoing::Bonus;
use crate::admin::{Reason, refuse_if_cancelled};
use crate::app::App;
use crate::openapi::Routes;
use crate::operator::ExternalId;
use crate::web::wire::{Amount, Time};
use crate::web::{ApiError, ApiResult, Body, Operator, Staff, may, ok};

pub fn routes(config: &mut Routes) {
    config.service(grant).service(cancel).service(grant_as_staff).service(cancel_as_staff);
}

impl From<BonusError> for ApiError {
    fn from(error: BonusError) -> Self {
        match error {
            BonusError::NotFound => ApiError::not_found(error),
            BonusError::ExistsWithDifferentTerms => ApiError::conflict(error).at("bonusId"),
            BonusError::Spent | BonusError::Expired | BonusError::Cancelled | BonusError::TooMany => {
                ApiError::conflict(error)
            }
            BonusError::WrongStake(_) | BonusError::Amount(_) => ApiError::bad_request(error).at("betAmount"),
            BonusError::InvalidCount => ApiError::bad_request(error).at("count"),
            BonusError::ExpiresInThePast => ApiError::bad_request(error).at("expiresAt"),
            BonusError::Wallet(error) => error.into(),
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct GrantRequest {
    bonus_id: ExternalId,
    player_id: ExternalId,
    currency: Currency,
    count: u32,
    bet_amount: Option<Amount>,
    expires_at: Time,
    /// For the change log. The console's route requires it.
    reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct GrantView {
    player_id: String,
    #[serde(flatten)]
    bonus: Bonus,
}

fn view(tx: &mut Tx, granted: &Grant) -> Result<GrantView, ApiError> {
    let AccountKey { player, currency } = granted.terms.account;
    let bonus = Bonus::new(granted, granted.status(tx.now()), tx.denomination(currency)?);
    Ok(GrantView { player_id: tx.player(player)?.external_id, bonus })
}

/// Grant free bets, once for each `bonusId`.
#[utoipa::path(request_body = GrantRequest)]
#[post("/api/operator/bonuses")]
async fn grant(app: Data<App>, operator: Operator, Body(body): Body<GrantRequest>) -> ApiResult<GrantView> {
    grant_by(&app, operator.author(), body).await
}

/// Grant free bets, once for each `bonusId`.
#[utoipa::path(request_body = GrantRequest)]
#[post("/api/admin/bonuses")]
async fn grant_as_staff(
    app: Data<App>,
    caller: Staff<may::Pay>,
    Body(mut body): Body<GrantRequest>,
) -> ApiResult<GrantView> {
    grant_by(&app, caller.because(body.reason.take())?, body).await
}

async fn grant_by(app: &App, author: Author, body: GrantRequest) -> ApiResult<GrantView> {
    let (bonus_id, player_id) = (body.bonus_id.checked("bonusId")?, body.player_id.checked("playerId")?);
    let mines = app.mines.clone();
    let granted = app.services.wallet.request(move |tx| {
        refuse_if_cancelled(tx, &bonus_id)?;
        let bet_amount = Amount::parse(body.bet_amount.as_ref(), tx.denomination(body.currency)?)
            .map_err(BonusError::from)?;
        let account =
            AccountKey { player: players::find_or_create(tx, &player_id)?.id, currency: body.currency };
        let new =
            NewGrant { bonus_id, account, count: body.count, bet_amount, expires_at: body.expires_at.0 };
        logged(tx, &author, "bonus.grant", &new.bonus_id, |tx| mines.grant(tx, &new))
    });
    ok(granted.await?)
}

/// Take back the free bets that are left of a grant.
#[utoipa::path]
#[delete("/api/operator/bonuses/{bonusId}")]
async fn cancel(app: Data<App>, operator: Operator, bonus_id: Path<String>) -> ApiResult<GrantView> {
    cancel_by(&app, operator.author(), bonus_id.into_inner()).await
}

/// Take back the free bets that are left of a grant.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/bonuses/{bonusId}/cancel")]
async fn cancel_as_staff(
    app: Data<App>,
    caller: Staff<may::Pay>,
    bonus_id: Path<String>,
    Body(body): Body<Reason>,
) -> ApiResult<GrantView> {
    cancel_by(&app, caller.because(body.reason)?, bonus_id.into_inner()).await
}

async fn cancel_by(app: &App, author: Author, bonus_id: String) -> ApiResult<GrantView> {
    let mines = app.mines.clone();
    let cancelled = app.services.wallet.request(move |tx| {
        logged(tx, &author, "bonus.cancel", &bonus_id, |tx| mines.cancel_grant(tx, &bonus_id))
    });
    ok(cancelled.await?)
}

fn logged(
    tx: &mut Tx,
    author: &Author,
    action: &'static str,
    bonus_id: &str,
    change: impl FnOnce(&mut Tx) -> Result<Grant, BonusError>,
) -> Result<GrantView, ApiError> {
    let before = tx.grant(bonus_id)?.map(|earlier| view(tx, &earlier)).transpose()?;
    let changed = change(tx)?;
    let after = view(tx, &changed)?;
    author.record(
        tx,
        action,
        &players::subject(&after.player_id),
        before.map(|before| before.bonus),
        &after.bonus,
    )?;
    Ok(after)
}
