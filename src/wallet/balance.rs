//! The feed at `/ws/balance`, for a page whose game has none.

use std::sync::Arc;

use actix_web::web::{Data, Payload, Query};
use actix_web::{HttpRequest, HttpResponse, get};
use croupier_actors::wallet::{AccountKey, WalletError};
use croupier_rules::money::Currency;
use serde::Serialize;
use tokio::sync::Notify;

use crate::app::App;
use crate::feed::{self, Handshake};
use crate::tokens::{InSession, TokenError};
use crate::web::ApiError;
use crate::web::websocket::Outbox;
use crate::web::wire::AsText;

#[derive(Serialize)]
#[serde(tag = "type", rename = "BALANCE")]
struct BalanceMessage {
    currency: Currency,
    balance: AsText,
}

#[get("/ws/balance")]
pub async fn connect(
    app: Data<App>,
    handshake: Query<Handshake>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, ApiError> {
    let InSession { account, session } =
        feed::caller(&app, &request, &handshake)?.ok_or(TokenError::Missing)?;
    feed::accept(&app.clone(), &request, payload, Some(session), async move |outbox| {
        send_balances(&app, account, outbox).await
    })
}

/// Sends the balance, and then the latest after each change. It ends only by failing.
pub async fn send_balances(app: &App, account: AccountKey, outbox: &Outbox) -> Result<(), WalletError> {
    let denomination = app.services.currencies.current().denomination(account.currency)?;
    let changed = Arc::new(Notify::new());
    let bell = changed.clone();
    let watch = app.services.wallet.watch(account, move || bell.notify_one());
    let mut shown = app.services.wallet.balance(account).await?;
    loop {
        let message =
            BalanceMessage { currency: account.currency, balance: AsText::money(denomination, shown.amount) };
        outbox.send(serde_json::to_string(&message).expect("a code and a decimal can be written"));
        while watch.latest().version <= shown.version {
            changed.notified().await;
        }
        shown = watch.latest();
    }
}
