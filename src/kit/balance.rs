//! The feed at `/ws/balance`, for a page whose game has none.

use std::sync::Arc;

use actix_web::web::{Payload, Query};
use actix_web::{HttpRequest, HttpResponse, get};
use croupier_actors::Services;
use croupier_ledger::{AccountKey, WalletError};
use croupier_rules::money::Currency;
use serde::Serialize;
use tokio::sync::Notify;

use super::feed::{self, Handshake};
use crate::access::{InSession, TokenError};
use crate::transport::websocket::Outbox;
use crate::transport::wire::AsText;
use crate::transport::{ApiError, Shared};

#[derive(Serialize)]
#[serde(tag = "type", rename = "BALANCE")]
struct BalanceMessage {
    currency: Currency,
    balance: AsText,
}

#[get("/ws/balance")]
pub(crate) async fn connect(
    handshake: Query<Handshake>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, ApiError> {
    let InSession { account, session } = feed::caller(&request, &handshake)?.ok_or(TokenError::Missing)?;
    let balances = BalanceFeed::of(&request);
    feed::accept(&request, payload, Some(session), async move |outbox| balances.send(account, outbox).await)
}

/// For a route that sends balances on a socket of its own.
pub struct BalanceFeed(Shared<Services>);

impl BalanceFeed {
    pub fn of(request: &HttpRequest) -> Self {
        BalanceFeed(Shared::<Services>::of(request).clone())
    }

    /// Sends the balance, and then the latest after each change.
    ///
    /// # Errors
    /// It ends only by failing.
    pub async fn send(&self, account: AccountKey, outbox: &Outbox) -> Result<(), WalletError> {
        let denomination = self.0.currencies.current().denomination(account.currency)?;
        let changed = Arc::new(Notify::new());
        let waker = changed.clone();
        let watch = self.0.wallet.watch(account, move || waker.notify_one());
        let mut shown = self.0.readers.balance(account).await?;
        loop {
            let message = BalanceMessage {
                currency: account.currency,
                balance: AsText::money(denomination, shown.amount),
            };
            outbox.send(serde_json::to_string(&message).expect("a code and a decimal can be written"));
            while watch.latest().version <= shown.version {
                changed.notified().await;
            }
            shown = watch.latest();
        }
    }
}
