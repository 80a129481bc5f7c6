//! A request with a player's token.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::{FromRequest, HttpRequest};
use croupier_ledger::AccountKey;
use croupier_rules::country::Country;

use super::keys::{KeyRing, Presented};
use super::{InSession, TokenError, Tokens};
use crate::transport::{self, ApiError, Reason, Shared};

/// A request with a player's token.
pub struct SignedIn(pub AccountKey);

impl FromRequest for SignedIn {
    type Error = ApiError;
    type Future = Ready<Result<Self, ApiError>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(InSession::extract(request).into_inner().map(|caller| SignedIn(caller.account)))
    }
}

impl FromRequest for InSession {
    type Error = ApiError;
    type Future = Ready<Result<Self, ApiError>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(
            read_token(request, |token| Shared::<Tokens>::of(request).verify(token))
                .map(|caller| caller.coming_from(country(request))),
        )
    }
}

/// Where a request comes from, if a trusted proxy says so.
pub fn country(request: &HttpRequest) -> Option<Country> {
    transport::country(request).parse().ok()
}

/// Reads the request's token as a player's.
pub fn read_token<T>(
    request: &HttpRequest,
    read: impl FnOnce(&str) -> Result<T, TokenError>,
) -> Result<T, ApiError> {
    let token = bearer(request)?;
    read(token).map_err(|error| match Shared::<KeyRing>::of(request).recognize(token) {
        Some(Presented::Scoped(key)) if !key.suspended => {
            ApiError::forbidden("Forbidden: only a player's token opens this route")
        }
        _ => error.into(),
    })
}

impl From<TokenError> for ApiError {
    fn from(error: TokenError) -> Self {
        let reason = match error {
            TokenError::Expired => Reason::new("session_ended").with("expired", true),
            TokenError::Ended => Reason::new("session_ended"),
            TokenError::Missing | TokenError::Invalid => Reason::new("unauthorized"),
        };
        ApiError::unauthorized(error).because(reason)
    }
}

pub fn bearer(request: &HttpRequest) -> Result<&str, TokenError> {
    let value = request.headers().get(header::AUTHORIZATION).ok_or(TokenError::Missing)?;
    let (scheme, token) =
        value.to_str().ok().and_then(|text| text.split_once(' ')).ok_or(TokenError::Invalid)?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim()).ok_or(TokenError::Invalid)
}
