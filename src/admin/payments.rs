//! Money that has not reached its player: calls to the operator's wallet that are stuck or held, and stakes that are
//! set aside.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use croupier_actors::Services;
use croupier_ledger::{
    Action, Author, CallState, Ending, LoggedCall, RetryError, SetAside, StakeId, Verdict, WalletError,
};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;

use super::ChangeReason;
use crate::access::{Staff, may};
use crate::callbacks::Platform;
use crate::kit::spreadsheet::{Cell, Column, Format, Report, Row};
use crate::transport::wire::{AsText, Time};
use crate::transport::{ApiError, ApiResult, Body, OptionalBody, Routes, Shared, ok};

const MAX_LISTED: u32 = 100;

pub fn routes(config: &mut Routes) {
    config.service(list).service(list_held).service(retry_all).service(retry_one);
    config.service(release_all).service(release_one).service(drop_all).service(drop_one).service(refund);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WalletCallView {
    id: i64,
    stake_id: StakeId,
    player_id: String,
    game: String,
    /// `bet`, `withdraw` or `rollback`.
    action: &'static str,
    transaction_id: String,
    /// The `transactionId` of the round's bet.
    bet_id: String,
    currency: Currency,
    /// What the call takes from the player, or gives them.
    amount: AsText,
    /// `pending`, `ok`, `refused`, `unknown` or `not_found`; after a restore also `held` or `dropped`.
    #[schema(value_type = String)]
    state: CallState,
    /// Queued for five minutes or more.
    stuck: bool,
    created_at: Time,
    next_attempt_at: Option<Time>,
    /// The body that is sent, without its `token`.
    #[schema(value_type = Value)]
    request: Option<Box<RawValue>>,
    /// The first ten and the latest ten.
    attempts: Vec<WalletAttemptView>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct WalletAttemptView {
    number: i64,
    sent_at: Time,
    answered_at: Time,
    reply: String,
}

impl WalletCallView {
    pub fn list(calls: Vec<LoggedCall>, platform: &Platform, now: Timestamp) -> Vec<Self> {
        calls.into_iter().map(|call| WalletCallView::new(call, platform, now)).collect()
    }

    fn new(logged: LoggedCall, platform: &Platform, now: Timestamp) -> Self {
        let stuck = logged.is_stuck(now);
        let LoggedCall { call, state, created_at, due_at, attempts, .. } = logged;
        let amount = match call.action {
            Action::Withdraw { result } => result,
            Action::Bet | Action::Rollback => call.amount(),
        };
        let attempts = attempts.into_iter().map(|attempt| WalletAttemptView {
            number: attempt.number,
            sent_at: Time(attempt.sent_at),
            answered_at: Time(attempt.answered_at),
            reply: attempt.reply,
        });
        let request = to_raw_value(&platform.payload(&call)).ok();
        WalletCallView {
            request,
            id: call.id,
            stake_id: call.stake,
            player_id: call.user_id,
            game: call.game,
            action: call.action.name(),
            transaction_id: call.transaction_id.to_string(),
            bet_id: call.transaction_id.bet().to_string(),
            currency: call.denomination.currency,
            amount: AsText::money(call.denomination, amount),
            state,
            stuck,
            created_at: Time(created_at),
            next_attempt_at: due_at.map(Time),
            attempts: attempts.collect(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PaymentQueue {
    /// Whether the operator's wallet holds the real currencies.
    operator_wallet: bool,
    queued: i64,
    /// Queued for five minutes or more.
    stuck: i64,
    /// The oldest hundred that have failed or are stuck.
    payments: Vec<WalletCallView>,
    /// Made by a restore, and waiting for staff. They are not among the queued.
    held: i64,
    /// The oldest hundred of those.
    held_payments: Vec<WalletCallView>,
    /// A hundred of the stakes that could not be closed. They are tried again at least once a minute.
    set_aside: Vec<SetAsideView>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SetAsideView {
    stake_id: StakeId,
    game: String,
    /// What its game asked to pay, which a refund replaces. Null if that was a refund too.
    payout: Option<AsText>,
    currency: Currency,
    cause: String,
    since: Time,
}

/// The `withdraw` and `rollback` calls that the operator's wallet has not accepted yet.
#[utoipa::path]
#[get("/api/admin/payments")]
async fn list(
    services: Shared<Services>,
    platform: Shared<Platform>,
    _: Staff<may::View>,
) -> ApiResult<PaymentQueue> {
    let (readers, now) = (&services.readers, services.clock.now());
    let backlog = readers.payment_backlog(now).await?;
    let payments = WalletCallView::list(readers.failing_payments(now, MAX_LISTED).await?, &platform, now);
    let held_payments = WalletCallView::list(readers.held_payments(MAX_LISTED).await?, &platform, now);
    let (mut set_aside, catalog) = (Vec::new(), services.currencies.current());
    for SetAside { stake: stake_id, game, currency, ending, cause, since } in
        readers.stakes_set_aside(MAX_LISTED).await?
    {
        let payout = match ending {
            Ending::Settled(payout) => Some(AsText::money(catalog.denomination(currency)?, payout)),
            Ending::Refunded | Ending::Void => None,
        };
        set_aside.push(SetAsideView { stake_id, game, payout, currency, cause, since: Time(since) });
    }
    ok(PaymentQueue {
        set_aside,
        operator_wallet: platform.wallet.is_some(),
        queued: backlog.queued,
        stuck: backlog.stuck,
        payments,
        held: backlog.held,
        held_payments,
    })
}

impl Row for WalletCallView {
    const COLUMNS: &[Column<Self>] = &[
        ("id", |row| Cell::number(row.id)),
        ("playerId", |row| Cell::text(&row.player_id)),
        ("game", |row| Cell::text(&row.game)),
        ("action", |row| Cell::text(row.action)),
        ("transactionId", |row| Cell::text(&row.transaction_id)),
        ("betId", |row| Cell::text(&row.bet_id)),
        ("currency", |row| Cell::text(row.currency)),
        ("amount", |row| Cell::amount(row.amount)),
    ];
}

/// Every payment that a restore holds, to compare with the wallet's books.
#[utoipa::path(params(Format))]
#[get("/api/admin/payments/held")]
async fn list_held(
    services: Shared<Services>,
    platform: Shared<Platform>,
    _: Staff<may::View>,
    format: Query<Format>,
) -> Result<Report<WalletCallView>, ApiError> {
    let held = services.readers.held_payments(u32::MAX).await?;
    format.reply("held-payments", WalletCallView::list(held, &platform, services.clock.now()))
}

#[derive(Serialize, ToSchema)]
struct Retried {
    retried: usize,
}

/// Sends every queued payment again now.
#[utoipa::path(request_body = Option<ChangeReason>)]
#[post("/api/admin/payments/retry")]
async fn retry_all(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    Body(body): OptionalBody<ChangeReason>,
) -> ApiResult<Retried> {
    retry(&services, caller.author(body.reason)?, None).await
}

/// Sends one queued payment again now, with the same `transactionId`.
#[utoipa::path(request_body = Option<ChangeReason>)]
#[post("/api/admin/payments/{id}/retry")]
async fn retry_one(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    id: Path<i64>,
    Body(body): OptionalBody<ChangeReason>,
) -> ApiResult<Retried> {
    retry(&services, caller.author(body.reason)?, Some(*id)).await
}

async fn retry(services: &Services, author: Author, id: Option<i64>) -> ApiResult<Retried> {
    let done = services.wallet.request(move |tx| {
        let retried = tx.retry_payments(id)?;
        author.record(tx, "payment.retry", &subject(id), Retried { retried: 0 }, Retried { retried })?;
        Ok::<_, ApiError>(Retried { retried })
    });
    ok(done.await?)
}

#[derive(Serialize, ToSchema)]
struct Decided {
    payments: usize,
}

/// Sends every held payment, once betting has been resumed.
#[utoipa::path(request_body = Option<ChangeReason>)]
#[post("/api/admin/payments/release")]
async fn release_all(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    body: OptionalBody<ChangeReason>,
) -> ApiResult<Decided> {
    decide(&services, caller.author(body.0.reason)?, None, Verdict::Release).await
}

/// Sends one held payment, once betting has been resumed: the wallet still has its bet open.
#[utoipa::path(request_body = Option<ChangeReason>)]
#[post("/api/admin/payments/{id}/release")]
async fn release_one(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    id: Path<i64>,
    body: OptionalBody<ChangeReason>,
) -> ApiResult<Decided> {
    decide(&services, caller.author(body.0.reason)?, Some(*id), Verdict::Release).await
}

/// Gives up every held payment for good. It needs a reason.
#[utoipa::path(request_body = ChangeReason)]
#[post("/api/admin/payments/drop")]
async fn drop_all(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    body: OptionalBody<ChangeReason>,
) -> ApiResult<Decided> {
    decide(&services, caller.because(body.0.reason)?, None, Verdict::Drop).await
}

/// Gives up one held payment for good: the wallet has closed its bet already. It needs a reason.
#[utoipa::path(request_body = ChangeReason)]
#[post("/api/admin/payments/{id}/drop")]
async fn drop_one(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    id: Path<i64>,
    body: OptionalBody<ChangeReason>,
) -> ApiResult<Decided> {
    decide(&services, caller.because(body.0.reason)?, Some(*id), Verdict::Drop).await
}

async fn decide(
    services: &Services,
    author: Author,
    id: Option<i64>,
    verdict: Verdict,
) -> ApiResult<Decided> {
    let action = if verdict == Verdict::Release { "payment.release" } else { "payment.drop" };
    let done = services.wallet.request(move |tx| {
        let decided = Decided { payments: tx.decide_payments(id, verdict)? };
        author.record(tx, action, &subject(id), (), &decided)?;
        Ok::<_, ApiError>(decided)
    });
    ok(done.await?)
}

/// Gives back a stake that is set aside, whatever its game had asked for. It needs a reason.
#[utoipa::path(request_body = ChangeReason)]
#[post("/api/admin/stakes/{id}/refund")]
async fn refund(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    id: Path<i64>,
    body: OptionalBody<ChangeReason>,
) -> ApiResult<bool> {
    let author = caller.because(body.0.reason)?;
    let refunded = services.wallet.request(move |tx| {
        tx.refund_set_aside(StakeId(*id))?;
        author.record(tx, "stake.refund", &format!("round:{id}"), "set aside", "refunded")
    });
    match refunded.await {
        Err(WalletError::Stale) => Err(ApiError::not_found("This stake is not set aside")),
        refunded => ok(refunded.map(|()| true)?),
    }
}

fn subject(id: Option<i64>) -> String {
    id.map_or_else(|| "payment:all".to_owned(), |id| format!("payment:{id}"))
}

impl From<RetryError> for ApiError {
    fn from(error: RetryError) -> Self {
        match error {
            RetryError::NotQueued | RetryError::NotHeld => ApiError::not_found(error),
            RetryError::Wallet(error) => error.into(),
        }
    }
}
