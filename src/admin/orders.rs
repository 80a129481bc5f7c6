//! Looking up, or calling off, a transfer or a grant of free bets that got no answer.

use actix_web::web::Path;
use actix_web::{get, post};
use croupier_actors::Services;
use croupier_actors::controls::{OrderOutcome, cancel_order, order_outcome};
use croupier_ledger::Tx;
use serde::Serialize;
use utoipa::ToSchema;

use super::ChangeReason;
use crate::access::{Staff, may};
use crate::transport::wire::ExternalId;
use crate::transport::{ApiError, ApiResult, OptionalBody, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(read).service(cancel);
}

#[derive(Serialize, ToSchema)]
struct OrderView {
    /// `booked`, `cancelled`, or `unknown` while it has not arrived and still may.
    #[schema(value_type = String)]
    outcome: OrderOutcome,
}

/// What became of the staff's transfer with this `id`, or the grant with this `bonusId`.
#[utoipa::path(params(("id" = String, Path)))]
#[get("/api/admin/orders/{id}")]
async fn read(services: Shared<Services>, _: Staff<may::Pay>, id: Path<String>) -> ApiResult<OrderView> {
    let id = ExternalId(id.into_inner()).checked("id")?;
    ok(OrderView { outcome: services.readers.read(move |db| order_outcome(db, &id)).await? })
}

/// Make sure that a transfer or grant which has not been booked never will be.
#[utoipa::path(request_body = Option<ChangeReason>, params(("id" = String, Path)))]
#[post("/api/admin/orders/{id}/cancel")]
async fn cancel(
    services: Shared<Services>,
    caller: Staff<may::Pay>,
    id: Path<String>,
    body: OptionalBody<ChangeReason>,
) -> ApiResult<OrderView> {
    let (id, author) = (ExternalId(id.into_inner()).checked("id")?, caller.author(body.0.reason)?);
    ok(OrderView { outcome: services.wallet.request(move |tx| cancel_order(tx, &author, &id)).await? })
}

pub fn refuse_if_cancelled(tx: &mut Tx, id: &str) -> Result<(), ApiError> {
    match order_outcome(tx.db(), id)? {
        OrderOutcome::Cancelled => Err(ApiError::conflict("The order with this id was called off")),
        OrderOutcome::Booked | OrderOutcome::Unknown => Ok(()),
    }
}
