//! A WebSocket that only speaks, to anybody or to one player for as long as their session lasts.

use actix_web::http::header::{HeaderValue, SEC_WEBSOCKET_PROTOCOL};
use actix_web::web::{Payload, Query};
use actix_web::{HttpRequest, HttpResponse};
use croupier_ledger::{PlayerSession, WalletError};
use serde::Deserialize;
use tokio::task::JoinHandle;

use crate::access::{self, InSession, Tokens};
use crate::transport::websocket::{self, CloseCode, Outbox, Peer};
use crate::transport::{ApiError, Shared};

const BEARER: &str = "bearer";

#[derive(Deserialize)]
pub struct Handshake {
    token: Option<String>,
}

/// The player whose token came with the handshake, if one did.
pub fn caller(request: &HttpRequest, query: &Query<Handshake>) -> Result<Option<InSession>, ApiError> {
    let token = token_among_protocols(request).or(query.token.as_deref()).filter(|token| !token.is_empty());
    let caller = token.map(|token| Shared::<Tokens>::of(request).verify(token)).transpose()?;
    Ok(caller.map(|caller| caller.coming_from(access::country(request))))
}

/// Answers the handshake, and runs `serve` for as long as the socket is open. If it fails, the client is told to
/// come back.
pub fn accept(
    request: &HttpRequest,
    payload: Payload,
    session: Option<PlayerSession>,
    serve: impl AsyncFnOnce(&Outbox) -> Result<(), WalletError> + 'static,
) -> Result<HttpResponse, ApiError> {
    let mut response = websocket::accept(request, payload, |outbox| {
        Listener(actix::spawn(async move {
            let own = outbox.clone();
            let _watch = session.as_ref().map(|session| session.watch(move || own.close(CloseCode::Policy)));
            if serve(&outbox).await.is_err() {
                outbox.close(CloseCode::Again);
            }
        }))
    })?;
    if token_among_protocols(request).is_some() {
        response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(BEARER));
    }
    Ok(response)
}

/// A browser can set no other header of a WebSocket, and an address ends up in logs.
fn token_among_protocols(request: &HttpRequest) -> Option<&str> {
    let (first, token) = request.headers().get(SEC_WEBSOCKET_PROTOCOL)?.to_str().ok()?.split_once(',')?;
    (first.trim() == BEARER).then_some(token.trim())
}

struct Listener(JoinHandle<()>);

impl Peer for Listener {
    fn received(&mut self, _: &str) {}
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.abort();
    }
}
