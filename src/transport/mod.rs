//! HTTP and both kinds of socket: replies, request bodies, wire values and limits. It knows no route and no game.

mod body;
pub(crate) mod connection;
mod dots;
mod expected;
pub mod limits;
mod outbox;
mod proxy;
mod reason;
mod reply;
mod routes;
mod shared;
pub mod socket_io;
pub(crate) mod upgraded;
pub mod websocket;
pub mod wire;

use std::future::{Ready, ready};
use std::sync::Arc;

use actix_web::dev::Payload;
use actix_web::http::StatusCode;
use actix_web::{FromRequest, HttpRequest};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

pub use body::{Body, OptionalBody, parse_json};
pub(crate) use body::{LargeBody, explain_bad_requests, read_body};
pub(crate) use dots::unescape_dots;
pub use expected::{Expected, check_read_only};
pub(crate) use proxy::{client_address, country, is_https, origin, warn_of_unlisted_proxy};
pub use reason::Reason;
pub use reply::{ApiError, ApiResult, Success, ok};
pub(crate) use reply::{Bare, no_such_route};
pub use routes::Routes;
pub(crate) use routes::{Responses, take_schemas};
pub(crate) use shared::Shared;

use crate::settings::Settings;
use limits::{Allowance, Capacity, Held, Limits, Resource};

const RETRY_WHEN_FULL_SECONDS: u64 = 5;

/// One socket's place in the server's count and in its address's, given back when dropped.
type SocketPlace = (OwnedSemaphorePermit, Held);

/// What all connections have in common.
pub(crate) struct Transport {
    settings: Arc<Settings>,
    pub limits: Limits,
    pub capacity: Capacity,
    free_sockets: Arc<Semaphore>,
    /// Cancelled when the server begins to stop. Every socket closes on it.
    pub stopping: CancellationToken,
}

impl Transport {
    pub fn new(settings: Arc<Settings>) -> Self {
        let (limits, capacity) = (Limits::new(&settings), Capacity::claim(&settings.limits));
        let free_sockets = Arc::new(Semaphore::new(capacity.sockets));
        Transport { settings, limits, capacity, free_sockets, stopping: CancellationToken::new() }
    }

    pub fn of(request: &HttpRequest) -> &Transport {
        Shared::<Transport>::of(request)
    }

    /// Every new socket, of any kind, passes here before its handshake.
    fn admit_socket(&self, allowance: &Allowance) -> Result<SocketPlace, ApiError> {
        let of_address = allowance.hold(Resource::Socket)?;
        let of_server = self.free_sockets.clone().try_acquire_owned().map_err(|_| {
            ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "The server is full; try again later")
                .retry_after(RETRY_WHEN_FULL_SECONDS)
        })?;
        Ok((of_server, of_address))
    }

    pub fn open_sockets(&self) -> usize {
        self.capacity.sockets - self.free_sockets.available_permits()
    }
}

impl FromRequest for Allowance {
    type Error = ApiError;
    type Future = Ready<Result<Self, ApiError>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Transport::of(request).limits.allowance(request)))
    }
}
