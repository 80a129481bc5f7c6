//! The envelope of every REST reply.

use std::fmt::Display;

use actix_web::body::BoxBody;
use actix_web::http::{StatusCode, header};
use actix_web::{HttpRequest, HttpResponse, Responder, ResponseError};
use croupier_actors::wallet::WalletError;
use croupier_rules::money::AmountError;
use serde::Serialize;

use crate::tokens::TokenError;

pub type ApiResult<T> = Result<Success<T>, ApiError>;

#[derive(Serialize)]
pub struct Success<T> {
    success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'static str>,
    data: T,
}

pub fn ok<T>(data: T) -> ApiResult<T> {
    Ok(Success { success: true, message: None, data })
}

impl<T> Success<T> {
    pub fn with_message(message: &'static str, data: T) -> Self {
        Success { success: true, message: Some(message), data }
    }
}

impl<T: Serialize> Responder for Success<T> {
    type Body = BoxBody;

    fn respond_to(self, _: &HttpRequest) -> HttpResponse {
        HttpResponse::Ok().json(self)
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    success: bool,
    message: String,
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

    pub fn retry_after(self, seconds: u64) -> Self {
        ApiError { retry_after_seconds: Some(seconds), ..self }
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

impl From<WalletError> for ApiError {
    fn from(error: WalletError) -> Self {
        let status = match error {
            WalletError::InsufficientBalance | WalletError::CurrencyDisabled(_) | WalletError::Paused => {
                StatusCode::BAD_REQUEST
            }
            WalletError::Blocked => StatusCode::FORBIDDEN,
            WalletError::Stale => StatusCode::CONFLICT,
            WalletError::Busy => StatusCode::SERVICE_UNAVAILABLE,
            WalletError::Storage => StatusCode::INTERNAL_SERVER_ERROR,
        };
        ApiError::new(status, error)
    }
}

impl From<AmountError> for ApiError {
    fn from(error: AmountError) -> Self {
        ApiError::bad_request(error)
    }
}

impl From<TokenError> for ApiError {
    fn from(error: TokenError) -> Self {
        ApiError::unauthorized(error)
    }
}

pub async fn no_such_route(request: HttpRequest) -> ApiError {
    ApiError::not_found(format!("There is no route for {} at this address", request.method()))
}

impl Responder for ApiError {
    type Body = BoxBody;

    fn respond_to(self, _: &HttpRequest) -> HttpResponse {
        self.error_response()
    }
}
