//! HTTP and both kinds of socket: replies, request bodies, wire values and limits. It knows no route and no game.

mod body;
pub(crate) mod connection;
mod dots;
mod expected;
pub mod limits;
mod proxy;
mod reason;
mod reply;
mod routes;
mod shared;
pub mod socket_io;
mod sockets;
pub mod websocket;
pub mod wire;

use std::future::{Ready, ready};
use std::sync::Arc;

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use tokio_util::sync::CancellationToken;

pub use body::{Body, OptionalBody, parse_json};
pub(crate) use body::{LargeBody, explain_bad_requests, read_body};
pub(crate) use dots::unescape_dots;
pub use expected::{Expected, check_read_only};
pub(crate) use proxy::{client_address, country, is_https, origin, warn_of_unlisted_proxy};
pub use reason::Reason;
pub use reply::{ApiError, ApiResult, Success, ok};
pub(crate) use reply::{Bare, Text, no_such_route};
pub use routes::Routes;
pub(crate) use routes::{Responses, take_schemas};
pub(crate) use shared::Shared;
use sockets::{OpenSockets, SocketPlace};

use crate::settings::Settings;
use limits::{Allowance, Capacity, Limits};

/// What all connections have in common.
pub(crate) struct Transport {
    settings: Arc<Settings>,
    pub limits: Limits,
    pub capacity: Capacity,
    pub sockets: OpenSockets,
    /// Cancelled when the server begins to stop. Every socket closes on it.
    pub stopping: CancellationToken,
}

impl Transport {
    pub fn new(settings: Arc<Settings>) -> Self {
        let (limits, capacity) = (Limits::new(&settings), Capacity::claim(&settings.limits));
        let (sockets, stopping) = (OpenSockets::new(capacity.sockets), CancellationToken::new());
        Transport { settings, limits, capacity, sockets, stopping }
    }

    pub fn of(request: &HttpRequest) -> &Transport {
        Shared::<Transport>::of(request)
    }
}

impl FromRequest for Allowance {
    type Error = ApiError;
    type Future = Ready<Result<Self, ApiError>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Transport::of(request).limits.allowance(request)))
    }
}
