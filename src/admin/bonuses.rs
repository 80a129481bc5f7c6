//! Granting and cancelling free bets, by the operator's platform or by staff.

use actix_web::web::Path;
use actix_web::{delete, post};
use croupier_actors::kit::HostChange;
use croupier_actors::{Services, players};
use croupier_ledger::{AccountKey, Author, BonusError, Grant, NewGrant, Tx};
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Reason;
use super::orders::refuse_if_cancelled;
use crate::access::{Operator, Staff, may};
use crate::kit::Bonus;
use crate::transport::wire::{Amount, ExternalId, Time};
use crate::transport::{ApiError, ApiResult, Body, Routes, Shared, ok};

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
async fn grant(
    services: Shared<Services>,
    operator: Operator,
    Body(body): Body<GrantRequest>,
) -> ApiResult<GrantView> {
    grant_by(&services, operator.author(), body).await
}

/// Grant free bets, once for each `bonusId`.
#[utoipa::path(request_body = GrantRequest)]
#[post("/api/admin/bonuses")]
async fn grant_as_staff(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    Body(mut body): Body<GrantRequest>,
) -> ApiResult<GrantView> {
    grant_by(&services, caller.because(body.reason.take())?, body).await
}

async fn grant_by(services: &Services, author: Author, body: GrantRequest) -> ApiResult<GrantView> {
    let (bonus_id, player_id) = (body.bonus_id.checked("bonusId")?, body.player_id.checked("playerId")?);
    let host = services.clone();
    let granted = services.wallet.request(move |tx| {
        refuse_if_cancelled(tx, &bonus_id)?;
        let bet_amount = Amount::parse(body.bet_amount.as_ref(), tx.denomination(body.currency)?)
            .map_err(BonusError::from)?;
        let account =
            AccountKey { player: players::find_or_create(tx, &player_id)?.id, currency: body.currency };
        let new =
            NewGrant { bonus_id, account, count: body.count, bet_amount, expires_at: body.expires_at.0 };
        logged(tx, &host, &author, "bonus.grant", &new.bonus_id, |tx| Grant::give(tx, &new))
    });
    ok(granted.await?)
}

/// Take back the free bets that are left of a grant.
#[utoipa::path]
#[delete("/api/operator/bonuses/{bonusId}")]
async fn cancel(
    services: Shared<Services>,
    operator: Operator,
    bonus_id: Path<String>,
) -> ApiResult<GrantView> {
    cancel_by(&services, operator.author(), bonus_id.into_inner()).await
}

/// Take back the free bets that are left of a grant.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/bonuses/{bonusId}/cancel")]
async fn cancel_as_staff(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    bonus_id: Path<String>,
    Body(body): Body<Reason>,
) -> ApiResult<GrantView> {
    cancel_by(&services, caller.because(body.reason)?, bonus_id.into_inner()).await
}

async fn cancel_by(services: &Services, author: Author, bonus_id: String) -> ApiResult<GrantView> {
    let host = services.clone();
    let cancelled = services.wallet.request(move |tx| {
        logged(tx, &host, &author, "bonus.cancel", &bonus_id, |tx| Grant::cancel(tx, &bonus_id))
    });
    ok(cancelled.await?)
}

fn logged(
    tx: &mut Tx,
    services: &Services,
    author: &Author,
    action: &'static str,
    bonus_id: &str,
    change: impl FnOnce(&mut Tx) -> Result<Grant, BonusError>,
) -> Result<GrantView, ApiError> {
    let before = Grant::named(tx, bonus_id)?.map(|earlier| view(tx, &earlier)).transpose()?;
    let changed = change(tx)?;
    services.announce(tx, HostChange::FreeBets(changed.terms.account.player));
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
