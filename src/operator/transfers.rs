use actix_web::post;
use croupier_actors::controls::logged_transfer;
use croupier_actors::{Services, players};
use croupier_ledger::{AccountKey, Order, OrderKind};
use croupier_rules::money::Currency;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::Operator;
use crate::transport::wire::{Amount, AsText, ExternalId};
use crate::transport::{ApiError, ApiResult, Body, Shared, ok};

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Deposit,
    Withdrawal,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct TransferRequest {
    id: ExternalId,
    player_id: ExternalId,
    currency: Currency,
    r#type: Direction,
    amount: Option<Amount>,
    /// After a restore: this withdrawal was paid before the loss, so it is booked although new ones are held.
    replay: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct TransferReply {
    balance: AsText,
}

/// Deposit or withdraw, once for each `id`.
#[utoipa::path(request_body = TransferRequest)]
#[post("/api/operator/transfers")]
pub async fn transfer(
    services: Shared<Services>,
    operator: Operator,
    Body(body): Body<TransferRequest>,
) -> ApiResult<TransferReply> {
    let (key, player_id) = (body.id.checked("id")?, body.player_id.checked("playerId")?);
    let kind = match body.r#type {
        Direction::Deposit => OrderKind::Deposit,
        Direction::Withdrawal if body.replay == Some(true) => OrderKind::PaidWithdrawal,
        Direction::Withdrawal => OrderKind::Withdrawal,
    };
    let done = services.wallet.request(move |tx| {
        // Read in here, because an unused currency's decimals can still change.
        let denomination = tx.denomination(body.currency)?;
        let amount = Amount::parse(body.amount.as_ref(), denomination)
            .map_err(|error| ApiError::from(error).at("amount"))?;
        let account =
            AccountKey { player: players::find_or_create(tx, &player_id)?.id, currency: body.currency };
        let balance = logged_transfer(
            tx,
            &operator.author(),
            &Order { source: "operator", key, account, kind, amount },
        )?;
        Ok::<_, ApiError>(AsText::money(denomination, balance))
    });
    ok(TransferReply { balance: done.await? })
}
