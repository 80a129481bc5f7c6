//! The payments that are on their way to a player.

use actix_web::get;
use actix_web::web::Data;
use croupier_actors::wallet::StakeId;
use croupier_rules::money::Currency;
use serde::Serialize;
use utoipa::ToSchema;

use crate::app::App;
use crate::web::wire::{AsText, Page, Time};
use crate::web::{ApiResult, SignedIn, ok};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct OwedToPlayer {
    currency: Currency,
    /// Of every pending payment, listed or not.
    total: AsText,
    /// The newest 500.
    payments: Vec<OwedPayment>,
    server_time: Time,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct OwedPayment {
    /// A Mines round's `gameId`, or a colour bet's `id`.
    round_id: StakeId,
    game: String,
    amount: AsText,
    created_at: Time,
}

/// Your wins and refunds that the operator's wallet has not accepted yet.
#[utoipa::path]
#[get("/api/user/payments")]
pub async fn pending_payments(app: Data<App>, SignedIn(account): SignedIn) -> ApiResult<OwedToPlayer> {
    let denomination = app.services.currencies.current().denomination(account.currency)?;
    let pending = app.services.wallet.pending_payments(account, Page::MAX_ROWS).await?;
    let payments = pending.newest.into_iter().map(|payment| OwedPayment {
        round_id: payment.stake,
        game: payment.game,
        amount: AsText::money(denomination, payment.amount),
        created_at: Time(payment.created_at),
    });
    ok(OwedToPlayer {
        currency: account.currency,
        total: AsText::money(denomination, pending.total),
        payments: payments.collect(),
        server_time: Time(app.services.clock.now()),
    })
}
