//! Calls to the operator's wallet: the payments that are stuck, and the button that sends them again.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use croupier_actors::wallet::StakeId;
use croupier_actors::wallet::callbacks::{Action, CallState, LoggedCall, RetryError};
use croupier_rules::money::Currency;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;

use super::Reason;
use crate::app::App;
use crate::callbacks::request::Payload;
use crate::openapi::Routes;
use crate::web::wire::{AsText, Time};
use crate::web::{ApiError, ApiResult, Body, Staff, may, ok};

const MAX_LISTED: u32 = 100;

pub fn routes(config: &mut Routes) {
    config.service(list).service(retry_all).service(retry_one);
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
    currency: Currency,
    /// What the call takes from the player, or gives them.
    amount: AsText,
    /// `pending`, `ok`, `refused`, `unknown` or `not_found`.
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
        let LoggedCall { call, state, created_at, due_at, attempts } = logged;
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
}

/// The `withdraw` and `rollback` calls that the operator's wallet has not accepted yet.
#[utoipa::path]
#[get("/api/admin/payments")]
async fn list(app: Data<App>, _: Staff<may::View>) -> ApiResult<PaymentQueue> {
    let backlog = app.services.payment_backlog().await?;
    let failing = app.services.failing_payments(MAX_LISTED).await?;
    ok(PaymentQueue {
        operator_wallet: app.callbacks.is_some(),
        queued: backlog.queued,
        stuck: backlog.stuck,
        payments: failing.into_iter().map(|call| WalletCallView::new(call, &app)).collect(),
    })
}

#[derive(Serialize, ToSchema)]
struct Retried {
    retried: usize,
}

/// Sends every queued payment again now.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/payments/retry")]
async fn retry_all(app: Data<App>, caller: Staff<may::Pay>, Body(body): Body<Reason>) -> ApiResult<Retried> {
    retry(&app, caller, None, body).await
}

/// Sends one queued payment again now, with the same `transactionId`.
#[utoipa::path(request_body = Reason)]
#[post("/api/admin/payments/{id}/retry")]
async fn retry_one(
    app: Data<App>,
    caller: Staff<may::Pay>,
    id: Path<i64>,
    Body(body): Body<Reason>,
) -> ApiResult<Retried> {
    retry(&app, caller, Some(*id), body).await
}

async fn retry(app: &App, caller: Staff<may::Pay>, id: Option<i64>, body: Reason) -> ApiResult<Retried> {
    let author = caller.author(body.reason)?;
    let done = app.services.wallet.request(move |tx| {
        let retried = tx.retry_payments(id)?;
        let subject = id.map_or_else(|| "payment:all".to_owned(), |id| format!("payment:{id}"));
        author.record(tx, "payment.retry", &subject, Retried { retried: 0 }, Retried { retried })?;
        Ok::<_, ApiError>(Retried { retried })
    });
    ok(done.await?)
}

impl From<RetryError> for ApiError {
    fn from(error: RetryError) -> Self {
        match error {
            RetryError::NotQueued => ApiError::not_found(error),
            RetryError::Wallet(error) => error.into(),
        }
    }
}
