//! The operator's routes for free bets.

use actix_web::web::{Data, Path, ServiceConfig};
use actix_web::{delete, post};
use croupier_actors::mines::{BonusError, Grant, NewGrant};
use croupier_actors::players;
use croupier_actors::wallet::{AccountKey, Tx};
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};

use super::outgoing::Bonus;
use crate::app::App;
use crate::operator::ExternalId;
use crate::web::wire::{Amount, Time};
use crate::web::{ApiError, ApiResult, Body, Operator, ok};

pub fn routes(config: &mut ServiceConfig) {
    config.service(grant).service(cancel);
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GrantRequest {
    bonus_id: ExternalId,
    player_id: ExternalId,
    currency: Currency,
    count: u32,
    bet_amount: Option<Amount>,
    expires_at: Time,
}

#[derive(Serialize)]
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

#[post("/api/operator/bonuses")]
async fn grant(app: Data<App>, _: Operator, Body(body): Body<GrantRequest>) -> ApiResult<GrantView> {
    let (bonus_id, player_id) = (body.bonus_id.checked("bonusId")?, body.player_id.checked("playerId")?);
    let mines = app.mines.clone();
    let granted = app.services.wallet.request(move |tx| {
        let bet_amount = Amount::parse(body.bet_amount.as_ref(), tx.denomination(body.currency)?)
            .map_err(BonusError::from)?;
        let account =
            AccountKey { player: players::find_or_create(tx, &player_id)?.id, currency: body.currency };
        let granted = mines.grant(
            tx,
            &NewGrant { bonus_id, account, count: body.count, bet_amount, expires_at: body.expires_at.0 },
        )?;
        view(tx, &granted)
    });
    ok(granted.await?)
}

#[delete("/api/operator/bonuses/{bonusId}")]
async fn cancel(app: Data<App>, _: Operator, bonus_id: Path<String>) -> ApiResult<GrantView> {
    let mines = app.mines.clone();
    let cancelled = app.services.wallet.request(move |tx| {
        let cancelled = mines.cancel_grant(tx, &bonus_id)?;
        view(tx, &cancelled)
    });
    ok(cancelled.await?)
}
