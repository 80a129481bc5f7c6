//! The rate of HTTP requests, pages and socket handshakes included.

use std::time::Duration;

use actix_web::body::{EitherBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use actix_web::{Error, HttpRequest};

use crate::access;
use crate::access::keys::{KeyRing, Presented};
use crate::transport::limits::Act;
use crate::transport::socket_io::Bridge;
use crate::transport::{ApiError, Shared, Transport};

/// Holds a client that ignores its refusals to one of them, or one new socket, a second on each connection.
const PAUSE_FOR_FLOODS: Duration = Duration::from_secs(1);

pub async fn throttle<B: MessageBody>(
    transport: Shared<Transport>,
    request: ServiceRequest,
    next: Next<B>,
) -> Result<ServiceResponse<EitherBody<B>>, Error> {
    // An open polling session has a meter of its own.
    if !has_key(request.request())
        && !Shared::<Bridge>::of(request.request()).knows_session(request.request())
    {
        let allowance = transport.limits.allowance(request.request());
        let spent = allowance.spend(Act::Request);
        let is_flood = match spent {
            Ok(()) => request.head().upgrade() && allowance.floods_sockets(),
            Err(_) => allowance.keeps_pushing(),
        };
        if is_flood {
            transport.stopping.run_until_cancelled(tokio::time::sleep(PAUSE_FOR_FLOODS)).await;
        }
        if let Err(refusal) = spent {
            return Ok(request.error_response(ApiError::from(refusal)).map_into_right_body());
        }
    }
    Ok(next.call(request).await?.map_into_left_body())
}

/// The operator's server speaks for all its players.
fn has_key(request: &HttpRequest) -> bool {
    match access::bearer(request).ok().and_then(|token| Shared::<KeyRing>::of(request).recognize(token)) {
        Some(Presented::Scoped(key)) => !key.suspended,
        presented => presented.is_some(),
    }
}
