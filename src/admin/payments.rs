//! Calls to the operator's wallet: the payments that are stuck or held, and what staff can do about them.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use croupier_actors::staff::Author;
use croupier_actors::wallet::StakeId;
use croupier_actors::wallet::callbacks::{Action, CallState, LoggedCall, RetryError, Verdict};
use croupier_rules::money::Currency;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;

use super::Reason;
use super::spreadsheet::{Cell, Format, Report, Row};
use crate::app::App;
use crate::callbacks::request::Payload;
use crate::openapi::Routes;
use crate::web::wire::{AsText, Time};
use crate::web::{ApiError, ApiResult, OptionalBody, Staff, may, ok};

const MAX_LISTED: u32 = 100;

pub fn routes(config: &mut Routes) {
    config.service(list).service(list_held).service(retry_all).service(retry_one);
    config.service(release_all).service(release_one).service(drop_all).service(drop_one);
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
    pub fn new(logged: LoggedCall, app: &App) -> Self {
        let stuck = logged.is_stuck(app.services.clock.now());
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
        WalletCallView {
            request: to_raw_value(&Payload::of(&call, &app.operator_id)).ok(),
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
}

/// The `withdraw` and `rollback` calls that the operator's wallet has not accepted yet.
#[utoipa::path]
#[get("/api/admin/payments")]
async fn list(app: Data<App>, _: Staff<may::View>) -> ApiResult<PaymentQueue> {
    let backlog = app.services.payment_backlog().await?;
    let failing = app.services.failing_payments(MAX_LISTED).await?;
    let held = app.services.held_payments(MAX_LISTED).await?;
    ok(PaymentQueue {
        operator_wallet: app.callbacks.is_some(),
        queued: backlog.queued,
        stuck: backlog.stuck,
        payments: failing.into_iter().map(|call| WalletCallView::new(call, &app)).collect(),
        held: backlog.held,
        held_payments: held.into_iter().map(|call| WalletCallView::new(call, &app)).collect(),
    })
}

impl Row for WalletCallView {
    const COLUMNS: &[&str] =
        &["id", "playerId", "game", "action", "transactionId", "betId", "currency", "amount"];

    fn cells(&self) -> Vec<Cell> {
        let texts = [
            &*self.player_id,
            &self.game,
            self.action,
            &self.transaction_id,
            &self.bet_id,
            self.currency.as_str(),
        ];
        let cells = [Cell::number(self.id)].into_iter().chain(texts.map(Cell::text));
        cells.chain([Cell::number(self.amount.0)]).collect()
    }
}

/// Every payment that a restore holds, to compare with the wallet's books.
#[utoipa::path(params(Format))]
#[get("/api/admin/payments/held")]
async fn list_held(
    app: Data<App>,
    _: Staff<may::View>,
    format: Query<Format>,
) -> Result<Report<WalletCallView>, ApiError> {
    let held = app.services.held_payments(u32::MAX).await?;
    format.reply("held-payments", held.into_iter().map(|call| WalletCallView::new(call, &app)).collect())
}

#[derive(Serialize, ToSchema)]
struct Retried {
    retried: usize,
}

/// Sends every queued payment again now.
#[utoipa::path(request_body = Option<Reason>)]
#[post("/api/admin/payments/retry")]
async fn retry_all(
    app: Data<App>,
    caller: Staff<may::Pay>,
    OptionalBody(body): OptionalBody<Reason>,
) -> ApiResult<Retried> {
    retry(&app, caller, None, body).await
}

/// Sends one queued payment again now, with the same `transactionId`.
#[utoipa::path(request_body = Option<Reason>)]
#[post("/api/admin/payments/{id}/retry")]
async fn retry_one(
    app: Data<App>,
    caller: Staff<may::Pay>,
    id: Path<i64>,
    OptionalBody(body): OptionalBody<Reason>,
) -> ApiResult<Retried> {
    retry(&app, caller, Some(*id), body).await
}

async fn retry(app: &App, caller: Staff<may::Pay>, id: Option<i64>, body: Reason) -> ApiResult<Retried> {
    let author = caller.author(body.reason)?;
    let done = app.services.wallet.request(move |tx| {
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
#[utoipa::path(request_body = Option<Reason>)]
#[post("/api/admin/payments/release")]
async fn release_all(
    app: Data<App>,
    caller: Staff<may::Pay>,
    body: OptionalBody<Reason>,
) -> ApiResult<Decided> {
    decide(&app, caller.author(body.0.reason)?, None, Verdict::Release).await
}

/// Sends one held payment, once betting has been resumed: the wallet still has its bet open.
#[utoipa::path(request_body = Option<Reason>)]
#[post("/api/admin/payments/{id}/release")]
async fn release_one(
    app: Data<App>,
    caller: Staff<may::Pay>,
    id: Path<i64>,
    body: OptionalBody<Reason>,
) -> ApiResult<Decided> {
    decide(&app, caller.author(body.0.reason)?, Some(*id), Verdict::Release).await
}

/// Gives up every held payment for good. It needs a reason.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/payments/drop")]
async fn drop_all(app: Data<App>, caller: Staff<may::Pay>, body: OptionalBody<Reason>) -> ApiResult<Decided> {
    decide(&app, caller.because(body.0.reason)?, None, Verdict::Drop).await
}

/// Gives up one held payment for good: the wallet has closed its bet already. It needs a reason.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/payments/{id}/drop")]
async fn drop_one(
    app: Data<App>,
    caller: Staff<may::Pay>,
    id: Path<i64>,
    body: OptionalBody<Reason>,
) -> ApiResult<Decided> {
    decide(&app, caller.because(body.0.reason)?, Some(*id), Verdict::Drop).await
}

async fn decide(app: &App, author: Author, id: Option<i64>, verdict: Verdict) -> ApiResult<Decided> {
    let action = if verdict == Verdict::Release { "payment.release" } else { "payment.drop" };
    let done = app.services.wallet.request(move |tx| {
        let decided = Decided { payments: tx.decide_payments(id, verdict)? };
        author.record(tx, action, &subject(id), (), &decided)?;
        Ok::<_, ApiError>(decided)
    });
    ok(done.await?)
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
