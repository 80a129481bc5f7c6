//! Which routes the operator's keys and each role of the staff open.

use std::future::{Ready, ready};
use std::marker::PhantomData;

use actix_web::body::MessageBody;
use actix_web::dev::{Payload, ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use croupier_actors::Services;
use croupier_actors::staff::{Key, Permission, Session};
use croupier_ledger::{Author, WalletError};

use super::keys::{KeyRing, Presented};
use super::{Tokens, bearer, scopes, tokens};
use crate::settings::{self, Settings};
use crate::transport::wire::check_text;
use crate::transport::{ApiError, Shared, client_address};

/// Sent with the requests that a page makes by itself, which must not keep an idle session alive.
const BACKGROUND_HEADER: &str = "x-background";
const SESSION_PREFIX: &str = "staff_";
const MAX_REASON_CHARS: usize = 500;

/// A [`Permission`] as a type, so that a route can name it in its signature.
pub trait Need: 'static {
    const PERMISSION: Permission;
}

pub mod may {
    macro_rules! needs {
        ($($name:ident),*) => {$(
            pub enum $name {}

            impl super::Need for $name {
                const PERMISSION: super::Permission = super::Permission::$name;
            }
        )*};
    }

    needs!(View, Review, Pay, Assist, Configure, ManageStaff);
}

/// A request with a key that opens its route, or from a member of staff whose role has the permission `N`.
pub struct Staff<N> {
    /// `None` for a key.
    pub session: Option<Session>,
    who: String,
    address: Option<String>,
    need: PhantomData<N>,
}

impl<N> Staff<N> {
    /// The author of a change for which a reason is optional.
    pub fn author(&self, reason: Option<String>) -> Result<Author, ApiError> {
        let reason = checked_reason(reason)?;
        Ok(Author { who: self.who.clone(), address: self.address.clone(), reason })
    }

    /// The author of a change that needs a reason.
    pub fn because(&self, reason: Option<String>) -> Result<Author, ApiError> {
        let author = Some(self.author(reason)?).filter(|author| author.reason.is_some());
        author.ok_or_else(|| ApiError::invalid("reason", "say why; it goes into the change log"))
    }
}

impl<N: Need> FromRequest for Staff<N> {
    type Error = ApiError;
    type Future = Ready<Result<Self, ApiError>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(identify(request, "log in, or send the operator's key").and_then(|(who, session)| {
            if let Some(role) = session.as_ref().map(|session| session.member.role)
                && !role.permissions().contains(&N::PERMISSION)
            {
                return Err(ApiError::forbidden(format!(
                    "Forbidden: the {} role may not do this",
                    role.name()
                )));
            }
            Ok(Staff { session, who, address: address_for_log(request), need: PhantomData })
        }))
    }
}

/// A request with a key that opens its route. No member of staff has these routes, which are for the operator's platform.
pub struct Operator {
    who: String,
    address: Option<String>,
}

impl Operator {
    pub fn author(&self) -> Author {
        Author { who: self.who.clone(), address: self.address.clone(), reason: None }
    }

    pub fn author_with(&self, reason: Option<String>) -> Result<Author, ApiError> {
        Ok(Author { reason: checked_reason(reason)?, ..self.author() })
    }
}

fn checked_reason(reason: Option<String>) -> Result<Option<String>, ApiError> {
    let reason = reason.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    reason.as_deref().map(|text| check_text("reason", text, MAX_REASON_CHARS)).transpose()?;
    Ok(reason)
}

impl FromRequest for Operator {
    type Error = ApiError;
    type Future = Ready<Result<Self, ApiError>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(identify(request, "the operator's key is required").and_then(|(who, session)| match session {
            None => Ok(Operator { who, address: address_for_log(request) }),
            Some(_) => Err(ApiError::forbidden("Forbidden: only the operator's key opens this route")),
        }))
    }
}

/// The caller's name in the change log, and their session unless they came with a key. A key's name has a space,
/// which no member's has.
fn identify(request: &HttpRequest, advice: &str) -> Result<(String, Option<Session>), ApiError> {
    let token = bearer(request).unwrap_or_default();
    let found = request.extensions_mut().remove::<Result<Option<Session>, WalletError>>();
    match (Shared::<KeyRing>::of(request).recognize(token), found) {
        (Some(Presented::OperatorKey), _) => Ok(("operator key".to_owned(), None)),
        (Some(Presented::Scoped(key)), _) => {
            check_scope(request, &key).map(|()| (format!("key {}", key.name), None))
        }
        (_, Some(Ok(Some(session)))) => Ok((session.member.name.clone(), Some(session))),
        (_, Some(Err(error))) => Err(error.into()),
        _ if Shared::<Tokens>::of(request).verify(token).is_ok() => {
            Err(ApiError::forbidden("Forbidden: a player's token does not open this route"))
        }
        _ => Err(ApiError::unauthorized(format!("Unauthorized: {advice}"))),
    }
}

fn check_scope(request: &HttpRequest, key: &Key) -> Result<(), ApiError> {
    if key.suspended {
        return Err(ApiError::unauthorized(
            "Unauthorized: this key is suspended after a restore, until an admin confirms it",
        ));
    }
    let pattern = request.match_pattern().unwrap_or_default();
    let opening: Vec<_> = scopes::opening(request.method().as_str(), &pattern).collect();
    match opening.first() {
        _ if opening.iter().any(|scope| key.scopes.contains(scope)) => Ok(()),
        Some(scope) => {
            Err(ApiError::forbidden(format!("Forbidden: this key lacks the {} scope", scope.name())))
        }
        None => Err(ApiError::forbidden("Forbidden: no key with scopes opens this route")),
    }
}

/// Middleware. A route's extractors run side by side and the first to fail answers, so the session is read
/// before them: a guard then refuses before anything else of the request is judged.
pub async fn find_staff_session(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    if let Some(token) = bearer(request.request()).ok().filter(|token| token.starts_with(SESSION_PREFIX)) {
        let services = Shared::<Services>::of(request.request());
        let idle = settings::seconds(Shared::<Settings>::of(request.request()).staff.idle_minutes) * 60;
        let found = Box::pin(services.staff_session(session_hash(services, token), idle)).await;
        if let Ok(Some(session)) = &found
            && !request.headers().contains_key(BACKGROUND_HEADER)
        {
            services.keep_staff_session(session);
        }
        request.extensions_mut().insert(found);
    }
    next.call(request).await
}

pub fn new_session_token() -> String {
    format!("{SESSION_PREFIX}{}", tokens::random_secret())
}

/// The epoch is part of it, so that restoring a backup brings no session back.
pub fn session_hash(services: &Services, token: &str) -> String {
    tokens::fingerprint(&format!("{}:{token}", services.epoch))
}

pub fn address_for_log(request: &HttpRequest) -> Option<String> {
    Some(client_address(request).to_string())
}
