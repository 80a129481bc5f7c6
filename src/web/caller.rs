//! Who is calling.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::web::Data;
use actix_web::{FromRequest, HttpRequest};
use croupier_actors::wallet::AccountKey;

use super::ApiError;
use super::keys::Presented;
use crate::app::App;
use crate::tokens::{InSession, TokenError};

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
        ready(read_token(request, |token| app(request).tokens.verify(token)))
    }
}

/// Reads the request's token as a player's.
pub fn read_token<T>(
    request: &HttpRequest,
    read: impl FnOnce(&str) -> Result<T, TokenError>,
) -> Result<T, ApiError> {
    let token = bearer(request)?;
    read(token).map_err(|error| match app(request).keys.recognize(token) {
        Some(Presented::Scoped(key)) if !key.suspended => {
            ApiError::forbidden("Forbidden: only a player's token opens this route")
        }
        _ => error.into(),
    })
}

pub(super) fn app(request: &HttpRequest) -> &App {
    request.app_data::<Data<App>>().expect("every route is built with the app")
}

pub fn bearer(request: &HttpRequest) -> Result<&str, TokenError> {
    let value = request.headers().get(header::AUTHORIZATION).ok_or(TokenError::Missing)?;
    let (scheme, token) =
        value.to_str().ok().and_then(|text| text.split_once(' ')).ok_or(TokenError::Invalid)?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim()).ok_or(TokenError::Invalid)
}
