//! The envelope of every REST reply.

use std::fmt::Display;

use actix_web::body::BoxBody;
use actix_web::http::{StatusCode, header};
use actix_web::{HttpRequest, HttpResponse, Responder, ResponseError};
use croupier_ledger::WalletError;
use croupier_rules::fairness::InvalidClientSeed;
use croupier_rules::money::AmountError;
use serde::Serialize;
use utoipa::openapi::{ObjectBuilder, Ref};
use utoipa::{IntoResponses, PartialSchema, ToSchema};

use super::Reason;
use super::limits::TooMany;
use super::routes::{Responses, json_reply};

pub type ApiResult<T> = Result<Success<T>, ApiError>;

#[derive(Serialize)]
pub struct Success<T> {
    success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'static str>,
    data: T,
    #[serde(skip)]
    cookie: Option<String>,
}

pub fn ok<T>(data: T) -> ApiResult<T> {
    Ok(Success { success: true, message: None, data, cookie: None })
}

impl<T> Success<T> {
    pub fn with_message(message: &'static str, data: T) -> Self {
        Success { success: true, message: Some(message), data, cookie: None }
    }

    pub fn with_cookie(self, cookie: String) -> Self {
        Success { cookie: Some(cookie), ..self }
    }
}

impl<T: Serialize> Responder for Success<T> {
    type Body = BoxBody;

    fn respond_to(self, _: &HttpRequest) -> HttpResponse {
        let mut response = HttpResponse::Ok();
        if let Some(cookie) = &self.cookie {
            response.insert_header((header::SET_COOKIE, cookie.as_str()));
        }
        response.json(self)
    }
}

impl<T: ToSchema> IntoResponses for Success<T> {
    fn responses() -> Responses {
        let envelope = ObjectBuilder::new()
            .property("success", bool::schema())
            .property("message", String::schema())
            .property("data", T::schema());
        json_reply::<T>("200", "Done", envelope.required("success").required("data").into())
    }
}

/// A JSON reply without the envelope.
pub struct Bare<T> {
    body: T,
    header: Option<(&'static str, String)>,
}

impl<T> Bare<T> {
    pub fn new(body: T) -> Self {
        Bare { body, header: None }
    }

    pub fn with_header(self, name: &'static str, value: String) -> Self {
        Bare { header: Some((name, value)), ..self }
    }
}

impl<T: Serialize> Responder for Bare<T> {
    type Body = BoxBody;

    fn respond_to(self, _: &HttpRequest) -> HttpResponse {
        let mut response = HttpResponse::Ok();
        if let Some(header) = self.header {
            response.insert_header(header);
        }
        response.json(self.body)
    }
}

impl<T: ToSchema> IntoResponses for Bare<T> {
    fn responses() -> Responses {
        json_reply::<T>("200", "Done", T::schema())
    }
}

#[derive(Debug, Serialize, thiserror::Error, ToSchema)]
#[error("{message}")]
pub struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    success: bool,
    pub message: String,
    #[serde(flatten)]
    pub reason: Reason,
    /// The request's field that is at fault, for forms.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(skip)]
    retry_after_seconds: Option<u64>,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        ApiError {
            status,
            success: false,
            message: message.to_string(),
            reason: status.into(),
            field: None,
            retry_after_seconds: None,
        }
    }

    pub fn bad_request(message: impl Display) -> Self {
        ApiError::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn unauthorized(message: impl Display) -> Self {
        ApiError::new(StatusCode::UNAUTHORIZED, message)
    }

    pub fn forbidden(message: impl Display) -> Self {
        ApiError::new(StatusCode::FORBIDDEN, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        ApiError::new(StatusCode::NOT_FOUND, message)
    }

    pub fn conflict(message: impl Display) -> Self {
        ApiError::new(StatusCode::CONFLICT, message)
    }

    pub fn bad_gateway(message: impl Display) -> Self {
        ApiError::new(StatusCode::BAD_GATEWAY, message)
    }

    /// `why` is what is wrong with the request's `field`.
    pub fn invalid(field: &str, why: impl Display) -> Self {
        ApiError::bad_request(format!("Invalid {field}: {why}")).at(field)
    }

    pub fn not_one_of(field: &str, choices: &[&str]) -> Self {
        let choices = match choices {
            [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            _ => choices.concat(),
        };
        ApiError::invalid(field, format!("use {choices}"))
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        ApiError { retry_after_seconds: Some(seconds), ..self }
    }

    pub fn because(self, reason: impl Into<Reason>) -> Self {
        ApiError { reason: reason.into(), ..self }
    }

    pub fn at(self, field: impl Into<String>) -> Self {
        ApiError { field: Some(field.into()), ..self }
    }
}

impl ResponseError for ApiError {
    fn status_code(&self) -> StatusCode {
        self.status
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status);
        if let Some(seconds) = self.retry_after_seconds {
            response.insert_header((header::RETRY_AFTER, seconds));
        }
        response.json(self)
    }
}

impl IntoResponses for ApiError {
    fn responses() -> Responses {
        json_reply::<Self>(
            "default",
            "Refused; nothing was changed",
            Ref::from_schema_name(Self::name()).into(),
        )
    }
}

impl From<WalletError> for ApiError {
    fn from(error: WalletError) -> Self {
        let status = match error {
            WalletError::InsufficientBalance | WalletError::CurrencyDisabled(_) | WalletError::Paused => {
                StatusCode::BAD_REQUEST
            }
            WalletError::Blocked | WalletError::CountryDenied(_) | WalletError::Protected(_) => {
                StatusCode::FORBIDDEN
            }
            WalletError::HeldByOperator(_) | WalletError::DemoOnly => StatusCode::BAD_REQUEST,
            WalletError::SessionEnded | WalletError::SignedOut => StatusCode::UNAUTHORIZED,
            WalletError::Declined => StatusCode::FORBIDDEN,
            WalletError::NoAnswer => StatusCode::SERVICE_UNAVAILABLE,
            WalletError::Stale => StatusCode::CONFLICT,
            WalletError::Busy => StatusCode::SERVICE_UNAVAILABLE,
            WalletError::Storage => StatusCode::INTERNAL_SERVER_ERROR,
        };
        ApiError::new(status, &error).because(&error)
    }
}

croupier_ledger::wraps_wallet_errors!(ApiError);

impl From<AmountError> for ApiError {
    fn from(error: AmountError) -> Self {
        ApiError::bad_request(&error).because(&error)
    }
}

impl From<InvalidClientSeed> for ApiError {
    fn from(error: InvalidClientSeed) -> Self {
        ApiError::bad_request(error).because(Reason::new("invalid_seed"))
    }
}

impl From<TooMany> for ApiError {
    fn from(error: TooMany) -> Self {
        ApiError::new(StatusCode::TOO_MANY_REQUESTS, &error).retry_after(error.retry_after_seconds)
    }
}

pub async fn no_such_route(request: HttpRequest) -> ApiResult<bool> {
    Err(ApiError::not_found(format!("There is no route for {} at this address", request.method())))
}
