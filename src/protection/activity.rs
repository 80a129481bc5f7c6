//! Time played and net result, for the header and the reality check.

use actix_web::{get, post};
use croupier_actors::Services;
use croupier_actors::players::{Count, Sitting};
use croupier_ledger::{AccountKey, WalletError};
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::SignedIn;
use crate::settings::Settings;
use crate::transport::wire::{AsText, Time};
use crate::transport::{ApiResult, Body, OptionalBody, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(read).service(report);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Activity {
    currency: Currency,
    /// Returns less stakes in every game since the account was opened. An open stake counts as lost.
    net_result: AsText,
    /// 0 when the operator has turned the reality check off.
    reality_check_minutes: u32,
    server_time: Time,
    /// `null` after 30 minutes without a report.
    sitting: Option<SittingView>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SittingView {
    started_at: Time,
    played_ms: i64,
    /// `playedMs` when the last reality check was answered.
    checked_ms: i64,
    /// Each currency in which the sitting is not even.
    results: Vec<SittingResult>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SittingResult {
    currency: Currency,
    decimals: u8,
    net_result: AsText,
}

async fn activity(
    services: &Services,
    settings: &Settings,
    account: AccountKey,
    sitting: Option<Sitting>,
) -> ApiResult<Activity> {
    let catalog = services.currencies.current();
    let result = |(currency, amount)| {
        let denomination = catalog.denomination(currency)?;
        let net_result = AsText::money(denomination, amount);
        Ok::<_, WalletError>(SittingResult { currency, decimals: denomination.decimals, net_result })
    };
    let view = |Sitting { started_at, played_ms, checked_ms, results, .. }| {
        let results = results.into_iter().map(result).collect::<Result<_, _>>()?;
        Ok::<_, WalletError>(SittingView { started_at: Time(started_at), played_ms, checked_ms, results })
    };
    let lifetime = services.net_result(account).await?;
    ok(Activity {
        currency: account.currency,
        net_result: AsText::money(catalog.denomination(account.currency)?, lifetime),
        reality_check_minutes: settings.protection.reality_check_minutes,
        server_time: Time(services.clock.now()),
        sitting: sitting.map(view).transpose()?,
    })
}

/// What a page needs to show time played, net result and the reality check.
#[utoipa::path]
#[get("/api/user/activity")]
async fn read(
    services: Shared<Services>,
    settings: Shared<Settings>,
    SignedIn(account): SignedIn,
) -> ApiResult<Activity> {
    activity(&services, &settings, account, services.sitting(account.player).await?).await
}

/// The page's own count of the sitting that began at `startedAt`. It can raise the server's, and never lower it.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ActivityReport {
    started_at: Option<Time>,
    played_ms: Option<u32>,
    checked_ms: Option<u32>,
}

/// Report that a game is on screen, which begins a sitting or goes on with it. Repeat it within 30 seconds.
#[utoipa::path(request_body = Option<ActivityReport>)]
#[post("/api/user/activity")]
async fn report(
    services: Shared<Services>,
    settings: Shared<Settings>,
    SignedIn(account): SignedIn,
    Body(body): OptionalBody<ActivityReport>,
) -> ApiResult<Activity> {
    let count = body.started_at.map(|Time(started_at)| Count {
        started_at,
        played_ms: body.played_ms.unwrap_or(0),
        checked_ms: body.checked_ms.unwrap_or(0),
    });
    let sitting = services.wallet.request(move |tx| Sitting::attend(tx, account.player, count)).await?;
    activity(&services, &settings, account, Some(sitting)).await
}
