//! Looking up, or calling off, a transfer or a grant of free bets that got no answer.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use croupier_actors::controls::OrderOutcome;
use croupier_actors::wallet::Tx;
use serde::Serialize;
use utoipa::ToSchema;

use super::Reason;
use crate::app::App;
use crate::openapi::Routes;
use crate::operator::ExternalId;
use crate::web::{ApiError, ApiResult, OptionalBody, Staff, may, ok};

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
async fn read(app: Data<App>, _: Staff<may::Pay>, id: Path<String>) -> ApiResult<OrderView> {
    ok(OrderView { outcome: app.services.order_outcome(ExternalId(id.into_inner()).checked("id")?).await? })
}

/// Make sure that a transfer or grant which has not been booked never will be.
#[utoipa::path(request_body = Option<Reason>, params(("id" = String, Path)))]
#[post("/api/admin/orders/{id}/cancel")]
async fn cancel(
    app: Data<App>,
    caller: Staff<may::Pay>,
    id: Path<String>,
    body: OptionalBody<Reason>,
) -> ApiResult<OrderView> {
    let (id, author) = (ExternalId(id.into_inner()).checked("id")?, caller.author(body.0.reason)?);
    ok(OrderView { outcome: app.services.wallet.request(move |tx| author.cancel_order(tx, &id)).await? })
}

pub fn refuse_if_cancelled(tx: &mut Tx, id: &str) -> Result<(), ApiError> {
    match tx.order_outcome(id)? {
        OrderOutcome::Cancelled => Err(ApiError::conflict("The order with this id was called off")),
        OrderOutcome::Booked | OrderOutcome::Unknown => Ok(()),
    }
}
