//! Periods and bets.

use actix_web::web::{Data, Path, Query};
use actix_web::{HttpRequest, get, post};
use croupier_actors::games::color::{
    BetError, BetRequest, ColorTable, MAX_BETS_PER_PERIOD, SettingsError, Snapshot,
};
use croupier_actors::kit::Writing;
use croupier_ledger::{AccountKey, StakeId, WalletError};
use croupier_rules::fairness::ClientSeed;
use serde::Deserialize;
use utoipa::ToSchema;

use super::views::{BetView, PeriodView, PublicBet};
use super::{Running, TableQuery, feed};
use crate::access::{InSession, SignedIn};
use crate::transport::limits::{Allowance, ROUND_BYTES};
use crate::transport::wire::{Amount, ExternalId, Page};
use crate::transport::{ApiError, ApiResult, Body, Reason, Routes, Success, ok};

const MAX_KEY_CHARS: usize = 255;

pub fn routes(config: &mut Routes) {
    config
        .service(place_bet)
        .service(current_period)
        .service(period_history)
        .service(current_bets)
        .service(bet_history)
        .service(own_bet)
        .service(period_bets)
        .undocumented(|plain| plain.service(feed::connect));
}

impl From<BetError> for ApiError {
    fn from(error: BetError) -> Self {
        let reason = match &error {
            BetError::Closed | BetError::OtherPeriod(_) => Reason::new("color.closed"),
            BetError::Paused(_) => Reason::new("paused"),
            BetError::TooMany => Reason::new("color.too_many_bets").with("count", MAX_BETS_PER_PERIOD),
            BetError::SwitchedOff => Reason::new("color.switched_off"),
            BetError::PastWinCap(cap) => Reason::new("color.win_cap").with_money(cap),
            BetError::PastCeiling(_) => Reason::new("color.table_full"),
            BetError::WrongCurrency(currency) => Reason::new("wrong_currency").with("currency", currency),
            BetError::KeyReused => return ApiError::conflict(error),
            BetError::Amount(error) => error.into(),
            BetError::Wallet(error) => return error.clone().into(),
        };
        ApiError::bad_request(error).because(reason)
    }
}

impl From<SettingsError> for ApiError {
    fn from(error: SettingsError) -> Self {
        match error {
            SettingsError::Invalid(error) => ApiError::bad_request(&error).at(error.field()),
            SettingsError::TooManyTables => ApiError::conflict(error),
            SettingsError::Wallet(error) => error.into(),
        }
    }
}

/// The current period.
#[utoipa::path(params(TableQuery))]
#[get("/api/game/period/current")]
async fn current_period(
    game: Data<Running>,
    query: Query<TableQuery>,
    caller: Option<SignedIn>,
) -> ApiResult<PeriodView> {
    let (table, currency) =
        (game.table(query.table.as_deref()).await?, game.shown_in(&query, caller.map(|caller| caller.0))?);
    ok(PeriodView::new(&table.current().await?, &game.kit.currencies.current(), currency))
}

/// Completed periods, newest first.
#[utoipa::path(params(TableQuery, Page))]
#[get("/api/game/period/history")]
async fn period_history(
    game: Data<Running>,
    query: Query<TableQuery>,
    caller: Option<SignedIn>,
    page: Query<Page>,
) -> ApiResult<Vec<PeriodView>> {
    let (table, currency) =
        (game.table(query.table.as_deref()).await?, game.shown_in(&query, caller.map(|caller| caller.0))?);
    if !table.id.is_classic() {
        // Asking for results keeps a table going, as watching it does.
        table.current().await?;
    }
    let periods = table.completed_periods(page.before, page.limit()?).await?;
    let (now, catalog) = (game.kit.clock.now(), game.kit.currencies.current());
    let view = |period| {
        PeriodView::new(&Snapshot { period, now, paused: false, is_enabled: true }, &catalog, currency)
    };
    ok(periods.into_iter().map(view).collect())
}

/// A completed period's bets, newest first. They name nobody.
#[utoipa::path(params(TableQuery, Page))]
#[get("/api/game/period/{periodId}/bets")]
async fn period_bets(
    game: Data<Running>,
    period_id: Path<String>,
    query: Query<TableQuery>,
    page: Query<Page>,
) -> ApiResult<Vec<PublicBet>> {
    let table = game.table(query.table.as_deref()).await?;
    match table.bets_in(&period_id, page.before.map(StakeId), page.limit()?).await? {
        None => Err(ApiError::not_found("This table has no such period")),
        Some((period, _)) if period.outcome.is_none() => {
            Err(ApiError::conflict("This period's bets are shown once it is completed"))
        }
        Some((_, bets)) => ok(bets.iter().map(Into::into).collect()),
    }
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
    /// It joins the period's client seed, at any table but `classic`.
    #[schema(value_type = Option<String>)]
    client_seed: Option<ClientSeed>,
    /// As in the query.
    table: Option<String>,
}

/// Place a bet on the current period.
#[utoipa::path(request_body = BetBody, params(TableQuery, ("Idempotency-Key" = Option<String>, Header)), security(("player" = [])))]
#[post("/api/game/bet")]
async fn place_bet(
    game: Data<Running>,
    InSession { account, session }: InSession,
    allowance: Allowance,
    request: HttpRequest,
    query: Query<TableQuery>,
    Body(body): Body<BetBody>,
) -> ApiResult<BetView> {
    let idempotency_key = idempotency_key(&request)?;
    if query.table.as_ref().zip(body.table.as_ref()).is_some_and(|(one, other)| one != other) {
        return Err(ApiError::invalid("table", "the address names one, and the body another"));
    }
    let table = game.table(query.table.as_deref().or(body.table.as_deref())).await?;
    let color = body.color.as_str().unwrap_or_default().parse().map_err(ApiError::bad_request)?;
    let denomination = game.kit.currencies.current().denomination(account.currency)?;
    let game_currency = game.currency;
    // The clock judges the currency of a readable bet, since a retry may date from before a change of it.
    let amount = match Amount::parse(body.amount.as_ref(), denomination) {
        Err(_) if table.id.is_classic() && account.currency != game_currency => {
            Err(BetError::WrongCurrency(game_currency))
        }
        parsed => parsed.map_err(BetError::Amount),
    }?;
    let address = allowance.for_stakes_in(account.currency);
    address.may_store(Writing::Beginning)?;
    let bytes = ROUND_BYTES
        + 2 * idempotency_key.as_ref().map_or(0, String::len)
        + body.client_seed.as_ref().map_or(0, |seed| seed.as_str().len());
    let (period_id, client_seed) = (body.period_id.map(|id| id.0), body.client_seed);
    let request = BetRequest {
        account,
        session: Some(session),
        color,
        amount,
        client_seed,
        period_id,
        idempotency_key,
    };
    // In a task of its own, so that a client cannot hang up before the bet is counted.
    let placing =
        async move { table.bet(request).await.inspect(|_| address.stored(Writing::Beginning, bytes)) };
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
#[utoipa::path(params(TableQuery, Page), security(("player" = [])))]
#[get("/api/game/bet/current")]
async fn current_bets(
    game: Data<Running>,
    SignedIn(account): SignedIn,
    query: Query<TableQuery>,
    page: Query<Page>,
) -> ApiResult<Vec<BetView>> {
    // A client that knows of no paging here expects all its bets, so it gets as many as a list may hold.
    let (table, limit) = (game.table(query.table.as_deref()).await?, page.limit_or(Page::MAX_ROWS)?);
    let period = table.with_current(|current| current.period.id).await?;
    list_bets(&table, account, Some(period), page.before, limit).await
}

/// The player's bets, newest first. At any table but `classic`, those in the token's currency.
#[utoipa::path(params(TableQuery, Page), security(("player" = [])))]
#[get("/api/game/bet/history")]
async fn bet_history(
    game: Data<Running>,
    SignedIn(account): SignedIn,
    query: Query<TableQuery>,
    page: Query<Page>,
) -> ApiResult<Vec<BetView>> {
    list_bets(&game.table(query.table.as_deref()).await?, account, None, page.before, page.limit()?).await
}

/// One of the player's bets, at any table.
#[utoipa::path(security(("player" = [])))]
#[get("/api/game/bet/{id}")]
async fn own_bet(game: Data<Running>, SignedIn(account): SignedIn, id: Path<i64>) -> ApiResult<BetView> {
    let bet = game.tables.own_bet(account.player, StakeId(*id)).await?;
    ok(BetView::listed(&bet.ok_or_else(|| ApiError::not_found("You have no such bet"))?))
}

async fn list_bets(
    table: &ColorTable,
    account: AccountKey,
    since_period: Option<i64>,
    before: Option<i64>,
    limit: u32,
) -> ApiResult<Vec<BetView>> {
    let bets = table.bets_of(account, since_period, before.map(StakeId), limit).await?;
    let bets = bets.ok_or_else(|| ApiError::invalid("before", "it must be the id of one of your bets"))?;
    ok(bets.iter().map(BetView::listed).collect())
}
