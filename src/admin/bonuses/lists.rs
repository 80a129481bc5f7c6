//! What grants of free bets have cost: one by one, and by campaign.

use actix_web::get;
use actix_web::web::Query;
use croupier_actors::Services;
use croupier_actors::reports::Digest;
use croupier_ledger::{Campaign, GrantFilter, WalletError};
use croupier_rules::money::{Currency, Money};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::GrantView;
use crate::access::{Operator, Staff, may};
use crate::admin::query::{A_CURRENCY, filled, parsed};
use crate::kit::days::{self, Days};
use crate::kit::spreadsheet::{Cell, Column, Format, Report, Row};
use crate::transport::wire::{AsText, Page};
use crate::transport::{ApiError, ApiResult, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(list).service(list_as_staff).service(report);
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
struct Filter {
    campaign: Option<String>,
    currency: Option<String>,
    player_id: Option<String>,
    /// The `next` of the page before.
    after: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct GrantsPage {
    bonuses: Vec<GrantView>,
    /// Null on the last page.
    next: Option<String>,
}

/// Grants of free bets with what each has cost, newest first.
#[utoipa::path(params(Filter, ("limit" = Option<u32>, Query, description = "50 unless told, and at most 500.")))]
#[get("/api/operator/bonuses")]
async fn list(
    services: Shared<Services>,
    _: Operator,
    filter: Query<Filter>,
    page: Query<Page>,
) -> ApiResult<GrantsPage> {
    read(&services, filter.into_inner(), page.limit()?).await
}

/// Grants of free bets with what each has cost, newest first.
#[utoipa::path(params(Filter, ("limit" = Option<u32>, Query, description = "50 unless told, and at most 500.")))]
#[get("/api/admin/bonuses")]
async fn list_as_staff(
    services: Shared<Services>,
    _: Staff<may::View>,
    filter: Query<Filter>,
    page: Query<Page>,
) -> ApiResult<GrantsPage> {
    read(&services, filter.into_inner(), page.limit()?).await
}

async fn read(services: &Services, filter: Filter, limit: u32) -> ApiResult<GrantsPage> {
    let player = match filter.player_id.filter(|id| !id.is_empty()) {
        Some(id) => Some(services.known_player(id).await?.id),
        None => None,
    };
    let filter = GrantFilter {
        player,
        campaign: filled(filter.campaign).as_deref().map(croupier_ledger::text::composed),
        currency: parsed("currency", filter.currency, A_CURRENCY)?,
        after: filter.after.filter(|id| !id.is_empty()),
    };
    let mut grants = services.readers.grants(filter, limit + 1).await?;
    let has_more = grants.len() > limit as usize;
    grants.truncate(limit as usize);
    let next = grants.last().filter(|_| has_more).map(|grant| grant.terms.bonus_id.clone());
    let players = services.players(grants.iter().map(|grant| grant.terms.account.player).collect()).await?;
    let (catalog, now, mut bonuses) = (services.currencies.current(), services.clock.now(), Vec::new());
    for (grant, player) in grants.iter().zip(players) {
        bonuses.push(GrantView::new(grant, player, catalog.denomination(grant.terms.account.currency)?, now));
    }
    ok(GrantsPage { bonuses, next })
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct CampaignCost {
    /// Null for the grants that have none.
    campaign: Option<String>,
    currency: Currency,
    grants: i64,
    players: i64,
    free_bets: i64,
    played: i64,
    /// What the free bets have won so far.
    cost: AsText,
}

impl Row for CampaignCost {
    const COLUMNS: &[Column<Self>] = &[
        ("campaign", |row| Cell::optional(&row.campaign)),
        ("currency", |row| Cell::text(row.currency)),
        ("grants", |row| Cell::number(row.grants)),
        ("players", |row| Cell::number(row.players)),
        ("freeBets", |row| Cell::number(row.free_bets)),
        ("played", |row| Cell::number(row.played)),
        ("cost", |row| Cell::amount(row.cost)),
    ];
}

/// What the grants that were made on those days have cost, for each campaign and currency.
#[utoipa::path(params(Days, Format))]
#[get("/api/admin/reports/bonuses")]
async fn report(
    services: Shared<Services>,
    digest: Shared<Digest>,
    _: Staff<may::Review>,
    days: Query<Days>,
    format: Query<Format>,
) -> Result<Report<CampaignCost>, ApiError> {
    let days = days.range(&digest.calendar, services.clock.now())?;
    let (campaigns, catalog) =
        (services.readers.campaigns(digest.calendar.span(&days)).await?, services.currencies.current());
    let view = |Campaign { name, currency, grants, players, free_bets, played, won }| {
        let cost = AsText::money(catalog.denomination(currency)?, Money(won));
        Ok::<_, WalletError>(CampaignCost {
            campaign: name,
            currency,
            grants,
            players,
            free_bets,
            played,
            cost,
        })
    };
    format.reply(&days::named("bonuses", &days), campaigns.into_iter().map(view).collect::<Result<_, _>>()?)
}
