//! Colour prediction's routes.

use actix_web::web::{Data, Query};
use actix_web::{HttpRequest, get, post, put};
use croupier_actors::games::color::{BetError, BetRequest, SettingsError, Snapshot};
use croupier_actors::kit::Writing;
use croupier_ledger::{PlayerId, StakeId, WalletError};
use croupier_rules::color::SettingsChange;
use croupier_rules::money::Currency;
use serde::Deserialize;
use utoipa::ToSchema;

use super::views::{BetView, PeriodView, SettingsView};
use super::{Running, feed};
use crate::access::{InSession, SignedIn, Staff, may};
use crate::transport::limits::{Allowance, ROUND_BYTES};
use crate::transport::wire::{Amount, ExternalId, Page};
use crate::transport::{ApiError, ApiResult, Body, Expected, Routes, Success, check_read_only, ok};

const MAX_KEY_CHARS: usize = 255;

pub fn routes(config: &mut Routes) {
    config
        .service(place_bet)
        .service(current_period)
        .service(period_history)
        .service(current_bets)
        .service(bet_history)
        .service(read_settings)
        .service(change_settings)
        .undocumented(|plain| plain.service(feed::connect));
}

impl From<BetError> for ApiError {
    fn from(error: BetError) -> Self {
        match error {
            BetError::Closed
            | BetError::OtherPeriod(_)
            | BetError::Paused(_)
            | BetError::TooMany
            | BetError::WrongCurrency(_) => ApiError::bad_request(error),
            BetError::KeyReused => ApiError::conflict(error),
            BetError::Amount(error) => error.into(),
            BetError::Wallet(error) => error.into(),
        }
    }
}

impl From<SettingsError> for ApiError {
    fn from(error: SettingsError) -> Self {
        match error {
            SettingsError::Invalid(error) => ApiError::bad_request(&error).at(error.field()),
            SettingsError::Wallet(error) => error.into(),
        }
    }
}

/// The current period.
#[utoipa::path]
#[get("/api/game/period/current")]
async fn current_period(game: Data<Running>) -> ApiResult<PeriodView> {
    ok(PeriodView::new(&game.table.current().await?))
}

/// Completed periods, newest first.
#[utoipa::path(params(Page))]
#[get("/api/game/period/history")]
async fn period_history(game: Data<Running>, page: Query<Page>) -> ApiResult<Vec<PeriodView>> {
    let periods = game.table.completed_periods(page.before, page.limit()?).await?;
    let now = game.kit.clock.now();
    ok(periods.into_iter().map(|period| PeriodView::new(&Snapshot { period, now, paused: false })).collect())
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct BetBody {
    /// Any JSON, so that whatever is wrong with it is an invalid colour.
    #[serde(default)]
    #[schema(value_type = String)]
    color: serde_json::Value,
    amount: Option<Amount>,
    /// If given, the bet is refused in any other period.
    period_id: Option<ExternalId>,
}

/// Place a bet on the current period.
#[utoipa::path(request_body = BetBody, params(("Idempotency-Key" = Option<String>, Header)), security(("player" = [])))]
#[post("/api/game/bet")]
async fn place_bet(
    game: Data<Running>,
    InSession { account, session }: InSession,
    allowance: Allowance,
    request: HttpRequest,
    Body(body): Body<BetBody>,
) -> ApiResult<BetView> {
    let idempotency_key = idempotency_key(&request)?;
    let color = body.color.as_str().unwrap_or_default().parse().map_err(ApiError::bad_request)?;
    let denomination = game.kit.currencies.current().denomination(account.currency)?;
    let game_currency = game.currency;
    // The clock judges the currency of a readable bet, since a retry may date from before a change of it.
    let amount = match Amount::parse(body.amount.as_ref(), denomination) {
        Err(_) if account.currency != game_currency => Err(BetError::WrongCurrency(game_currency)),
        parsed => parsed.map_err(BetError::Amount),
    }?;
    let address = allowance.for_stakes_in(account.currency);
    address.may_store(Writing::Beginning)?;
    let bytes = ROUND_BYTES + 2 * idempotency_key.as_ref().map_or(0, String::len);
    let period_id = body.period_id.map(|id| id.0);
    let request = BetRequest { account, session: Some(session), color, amount, period_id, idempotency_key };
    // In a task of its own, so that a client cannot hang up before the bet is counted.
    let placing =
        async move { game.table.bet(request).await.inspect(|_| address.stored(Writing::Beginning, bytes)) };
    let bet = actix::spawn(placing).await.map_err(|_| WalletError::Storage)??;
    Ok(Success::with_message("Bet placed successfully", BetView::placed(&bet)))
}

fn idempotency_key(request: &HttpRequest) -> Result<Option<String>, ApiError> {
    let Some(header) = request.headers().get("idempotency-key") else { return Ok(None) };
    match header.to_str() {
        Ok(key) if (1..=MAX_KEY_CHARS).contains(&key.len()) => Ok(Some(key.to_owned())),
        _ => Err(ApiError::bad_request(format!(
            "Invalid Idempotency-Key: it must be 1 to {MAX_KEY_CHARS} printable ASCII characters"
        ))),
    }
}

/// The player's bets on the current period.
#[utoipa::path(params(Page), security(("player" = [])))]
#[get("/api/game/bet/current")]
async fn current_bets(
    game: Data<Running>,
    SignedIn(account): SignedIn,
    page: Query<Page>,
) -> ApiResult<Vec<BetView>> {
    // A client that knows of no paging here expects all its bets, so it gets as many as a list may hold.
    let limit = page.limit_or(Page::MAX_ROWS)?;
    let period = game.table.with_current(|current| current.period.id).await?;
    list_bets(&game, account.player, Some(period), page.before, limit).await
}

/// The player's bets, newest first.
#[utoipa::path(params(Page), security(("player" = [])))]
#[get("/api/game/bet/history")]
async fn bet_history(
    game: Data<Running>,
    SignedIn(account): SignedIn,
    page: Query<Page>,
) -> ApiResult<Vec<BetView>> {
    list_bets(&game, account.player, None, page.before, page.limit()?).await
}

async fn list_bets(
    game: &Running,
    player: PlayerId,
    since_period: Option<i64>,
    before: Option<i64>,
    limit: u32,
) -> ApiResult<Vec<BetView>> {
    let bets = game.table.bets_of(player, since_period, before.map(StakeId), limit).await?;
    let bets = bets.ok_or_else(|| {
        ApiError::bad_request("Invalid before: it must be the id of one of your bets").at("before")
    })?;
    ok(bets.iter().map(BetView::listed).collect())
}

/// The settings that the next period opens with.
#[utoipa::path]
#[get("/api/game/settings")]
async fn read_settings(game: Data<Running>) -> ApiResult<SettingsView> {
    ok(game.table.settings().await?.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SettingsBody {
    period_duration: Option<Amount>,
    betting_duration: Option<Amount>,
    win_multiplier: Option<Amount>,
    min_bet_amount: Option<Amount>,
    max_bet_amount: Option<Amount>,
    draw_mode: Option<String>,
    #[serde(default)]
    expected: Expected,
    /// For the change log.
    reason: Option<String>,
    #[schema(read_only)]
    id: Option<u8>,
    #[schema(read_only)]
    currency: Option<Currency>,
    #[schema(read_only)]
    decimals: Option<u8>,
    #[schema(read_only)]
    paused: Option<bool>,
}

/// Change the settings, from the next period.
#[utoipa::path(request_body = SettingsBody, security(("staff" = []), ("operator" = [])))]
#[put("/api/game/settings")]
async fn change_settings(
    game: Data<Running>,
    caller: Staff<may::Configure>,
    Body(body): Body<SettingsBody>,
) -> ApiResult<SettingsView> {
    let text = |number: Option<Amount>| number.map(|number| number.0);
    let change = SettingsChange {
        period_seconds: text(body.period_duration),
        betting_seconds: text(body.betting_duration),
        multiplier: text(body.win_multiplier),
        draw_mode: body.draw_mode,
        min_bet: text(body.min_bet_amount),
        max_bet: text(body.max_bet_amount),
    };
    let (table, author) = (game.table.clone(), caller.author(body.reason)?);
    let changed = game.kit.wallet.request(move |tx| {
        let changed = table.change_settings(tx, &change)?;
        let [before, after] = [changed.before, changed.after].map(SettingsView::from);
        // A job that fails is rolled back.
        body.expected.check(&before)?;
        check_read_only("id", body.id, before.id)?;
        check_read_only("currency", body.currency, before.currency)?;
        check_read_only("decimals", body.decimals, before.decimals)?;
        check_read_only("paused", body.paused, before.paused)?;
        tx.log(&author, "settings.change", "game:color", before, after)?;
        Ok::<_, ApiError>(changed)
    });
    let changed = changed.await?;
    Ok(Success::with_message("Game settings updated successfully", changed.after.into()))
}
