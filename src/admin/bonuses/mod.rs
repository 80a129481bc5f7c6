//! Granting and cancelling free bets, by the operator's platform or by staff.

mod bulk;
mod id_list;
mod lists;

use actix_web::web::Path;
use actix_web::{delete, post};
use croupier_actors::kit::HostChange;
use croupier_actors::{Services, players};
use croupier_ledger::{AccountKey, Author, BonusError, Grant, NewGrant, Player, PlayerId, Tx, text};
use croupier_rules::money::{Currency, Denomination, Money};
use croupier_rules::time::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ChangeReason;
use super::orders::refuse_if_cancelled;
use super::query::filled;
use crate::access::{Operator, Staff, may};
use crate::kit::Bonus;
use crate::transport::wire::{Amount, AsText, ExternalId, Time, check_text};
use crate::transport::{ApiError, ApiResult, Body, Routes, Shared, ok};

const MAX_CAMPAIGN_CHARS: usize = 64;

pub fn routes(config: &mut Routes) {
    config.configure(bulk::routes).configure(lists::routes);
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
    /// A name by which the list and the report group grants.
    campaign: Option<String>,
    /// The most that all its free bets win together.
    max_win_amount: Option<Amount>,
    /// For the change log. The console's route requires it.
    reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct GrantView {
    player_id: String,
    #[serde(flatten)]
    bonus: Bonus,
    campaign: Option<String>,
    played: i64,
    /// What its free bets have won.
    cost: AsText,
    created_at: Time,
}

impl GrantView {
    fn new(granted: &Grant, player: Player, denomination: Denomination, now: Timestamp) -> Self {
        GrantView {
            player_id: player.external_id,
            bonus: Bonus::new(granted, granted.status(now), denomination),
            campaign: granted.terms.campaign.clone(),
            played: granted.played,
            cost: AsText::money(denomination, granted.win_sum),
            created_at: Time(granted.created_at),
        }
    }
}

/// What the change log keeps of a grant.
#[derive(Serialize)]
struct Logged<'a> {
    #[serde(flatten)]
    bonus: &'a Bonus,
    #[serde(skip_serializing_if = "Option::is_none")]
    campaign: &'a Option<String>,
}

/// A grant as it was asked for. Its amounts are read in the wallet's job, since an unused currency's decimals can
/// still change.
#[derive(Clone)]
struct Terms {
    currency: Currency,
    count: u32,
    bet_amount: Option<Amount>,
    expires_at: Time,
    campaign: Option<String>,
    max_win_amount: Option<Amount>,
}

impl Terms {
    /// The stake, the cap and the campaign.
    fn read(&self, tx: &mut Tx) -> Result<(Money, Option<Money>, Option<String>), ApiError> {
        let denomination = tx.denomination(self.currency)?;
        let bet_amount = Amount::parse(self.bet_amount.as_ref(), denomination).map_err(BonusError::from)?;
        let max_win = self.max_win_amount.as_ref().map(|most| denomination.parse(&most.0)).transpose();
        let campaign = filled(self.campaign.clone()).as_deref().map(text::composed);
        campaign.iter().try_for_each(|name| check_text("campaign", name, MAX_CAMPAIGN_CHARS))?;
        Ok((bet_amount, max_win.map_err(|error| ApiError::from(error).at("maxWinAmount"))?, campaign))
    }

    fn check(&self, tx: &mut Tx) -> Result<(), ApiError> {
        let (bet_amount, ..) = self.read(tx)?;
        Ok(Grant::check_terms(tx, self.currency, self.count, bet_amount, self.expires_at.0)?)
    }

    fn give(
        &self,
        tx: &mut Tx,
        services: &Services,
        author: &Author,
        bonus_id: String,
        player: PlayerId,
    ) -> Result<GrantView, ApiError> {
        let (bet_amount, max_win, campaign) = self.read(tx)?;
        let (account, expires_at) = (AccountKey { player, currency: self.currency }, self.expires_at.0);
        let new =
            NewGrant { bonus_id, account, count: self.count, bet_amount, expires_at, campaign, max_win };
        logged(tx, services, author, "bonus.grant", &new.bonus_id, |tx| Grant::give(tx, &new))
    }
}

fn view(tx: &mut Tx, granted: &Grant) -> Result<GrantView, ApiError> {
    let AccountKey { player, currency } = granted.terms.account;
    Ok(GrantView::new(granted, tx.player(player)?, tx.denomination(currency)?, tx.now()))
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
    let GrantRequest { currency, count, bet_amount, expires_at, campaign, max_win_amount, .. } = body;
    let (host, terms) =
        (services.clone(), Terms { currency, count, bet_amount, expires_at, campaign, max_win_amount });
    let granted = services.wallet.request(move |tx| {
        refuse_if_cancelled(tx, &bonus_id)?;
        let player = players::find_or_create(tx, &player_id)?.id;
        terms.give(tx, &host, &author, bonus_id, player)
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
#[utoipa::path(request_body = ChangeReason)]
#[post("/api/admin/bonuses/{bonusId}/cancel")]
async fn cancel_as_staff(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    bonus_id: Path<String>,
    Body(body): Body<ChangeReason>,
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
    let [from, to] = [before.as_ref(), Some(&after)]
        .map(|view| view.map(|GrantView { bonus, campaign, .. }| Logged { bonus, campaign }));
    author.record(tx, action, &players::subject(&after.player_id), from, to)?;
    Ok(after)
}
