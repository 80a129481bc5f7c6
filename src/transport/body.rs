//! Reads JSON from clients, with errors that name the field.

use std::num::NonZeroU32;

use actix_web::dev::Payload;
use actix_web::http::StatusCode;
use actix_web::web::{self, Bytes, PathConfig, QueryConfig, ServiceConfig};
use actix_web::{FromRequest, HttpRequest};
use croupier_rules::fairness::InvalidClientSeed;
use futures_util::future::LocalBoxFuture;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{ApiError, Transport};
use crate::settings;

const MAX_BODY_BYTES: usize = 64 * 1024;
const MAX_LARGE_BODY_BYTES: usize = 1024 * 1024;
const MAX_NESTING: usize = 64;

/// A request's JSON object, whatever its `Content-Type` says.
pub struct Body<T, const MAX_BYTES: usize = MAX_BODY_BYTES, const IS_OPTIONAL: bool = false>(pub T);

/// No body at all is read as `{}`.
pub type OptionalBody<T> = Body<T, MAX_BODY_BYTES, true>;

/// With room for pictures. Name it after the extractor that checks the caller.
pub type LargeBody<T> = Body<T, MAX_LARGE_BODY_BYTES>;

impl<T: DeserializeOwned, const MAX_BYTES: usize, const IS_OPTIONAL: bool> FromRequest
    for Body<T, MAX_BYTES, IS_OPTIONAL>
{
    type Error = ApiError;
    type Future = LocalBoxFuture<'static, Result<Self, ApiError>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let payload = web::Payload::from_request(request, payload).into_inner();
        let patience = Transport::of(request).settings.limits.request_seconds;
        Box::pin(async move {
            let bytes = read_body(payload.map_err(ApiError::bad_request)?, MAX_BYTES, patience).await?;
            let text = str::from_utf8(&bytes)
                .map_err(|_| ApiError::bad_request("Invalid JSON: the body is not UTF-8"))?;
            let text = if IS_OPTIONAL && text.is_empty() { "{}" } else { text };
            parse_json(text.trim_start_matches('\u{feff}')).map(Body)
        })
    }
}

/// A whole body, which must be neither too large nor too slow.
pub async fn read_body(
    payload: web::Payload,
    max_bytes: usize,
    patience: NonZeroU32,
) -> Result<Bytes, ApiError> {
    match tokio::time::timeout(settings::seconds(patience), payload.to_bytes_limited(max_bytes)).await {
        Ok(Ok(read)) => {
            read.map_err(|cause| ApiError::bad_request(format!("The body could not be read: {cause}")))
        }
        Ok(Err(_)) => Err(ApiError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The body is larger than {max_bytes} bytes"),
        )),
        Err(_) => Err(ApiError::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("The body did not arrive within {patience} s"),
        )),
    }
}

/// serde_json bounds only the depth of what it builds, and not of the unknown fields that it skips.
fn is_nested_too_deeply(json: &str) -> bool {
    if json.len() <= 2 * MAX_NESTING {
        return false;
    }
    let (mut depth, mut in_string, mut bytes) = (0_usize, false, json.bytes());
    while let Some(byte) = bytes.next().filter(|_| depth <= MAX_NESTING) {
        match (in_string, byte) {
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => _ = bytes.next(),
            (false, b'[' | b'{') => depth += 1,
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    depth > MAX_NESTING
}

/// Reads a JSON object. Unknown fields are ignored, unless `T` denies them.
pub fn parse_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, ApiError> {
    if is_nested_too_deeply(text) {
        return Err(ApiError::bad_request(format!(
            "Invalid request: the JSON is nested more than {MAX_NESTING} deep"
        )));
    }
    // serde would fill a struct from an array too.
    if text.trim_start().starts_with('{')
        && let Ok(value) = serde_json::from_str(text)
    {
        return Ok(value);
    }
    // Tracking the path costs an allocation a field, so only a text that failed is read that way.
    serde_json::from_str::<serde::de::IgnoredAny>(text)
        .map_err(|cause| ApiError::bad_request(format!("Invalid JSON: {cause}")))?;
    let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
    let Some(error) = tracked.err().filter(|_| text.trim_start().starts_with('{')) else {
        return Err(ApiError::bad_request("Invalid request: a JSON object is expected"));
    };
    let (path, report) = (error.path().to_string(), error.inner().to_string());
    let cause = report.rsplit_once(" at line ").map_or(&*report, |(cause, _)| cause);
    Err(match cause.strip_prefix("missing field ") {
        Some(field) => {
            ApiError::bad_request(format!("Invalid request: {field} is required")).at(field.trim_matches('`'))
        }
        None if cause == InvalidClientSeed.to_string() => ApiError::from(InvalidClientSeed).at(path),
        None if cause.starts_with("Invalid ") => ApiError::bad_request(cause).at(path),
        None if path == "." => ApiError::bad_request(format!("Invalid request: {cause}")),
        None => ApiError::bad_request(format!("Invalid request: {path}: {cause}")).at(path),
    })
}

/// Puts the errors of actix-web's own extractors into our envelope.
pub fn explain_bad_requests(config: &mut ServiceConfig) {
    config
        .app_data(
            QueryConfig::default()
                .error_handler(|cause, _| ApiError::bad_request(format!("Invalid query: {cause}")).into()),
        )
        .app_data(
            PathConfig::default()
                .error_handler(|cause, _| ApiError::bad_request(format!("Invalid path: {cause}")).into()),
        );
}
