//! The payments that are on their way to a player.

use actix_web::get;
use croupier_actors::Services;
use croupier_ledger::StakeId;
use croupier_rules::money::Currency;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::SignedIn;
use crate::transport::wire::{AsText, Page, Time};
use crate::transport::{ApiResult, Shared, ok};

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
    /// The id by which its game shows the stake.
    round_id: StakeId,
    game: String,
    amount: AsText,
    created_at: Time,
}

/// Your wins and refunds that the operator's wallet has not accepted yet.
#[utoipa::path]
#[get("/api/user/payments")]
pub async fn pending_payments(
    services: Shared<Services>,
    SignedIn(account): SignedIn,
) -> ApiResult<OwedToPlayer> {
    let denomination = services.currencies.current().denomination(account.currency)?;
    let pending = services.readers.pending_payments(account, Page::MAX_ROWS).await?;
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
        server_time: Time(services.clock.now()),
    })
}
