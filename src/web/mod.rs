//! What the routes share: replies, request bodies, callers, wire values and plain WebSockets.

mod body;
mod caller;
pub mod connection;
mod reply;
mod sockets;
pub mod websocket;
pub mod wire;

pub use body::{Body, explain_bad_requests, parse_json, read_body};
pub use caller::{Operator, SignedIn, bearer, country, origin};
pub use reply::{ApiError, ApiResult, Success, no_such_route, ok};
pub use sockets::{OpenSockets, SocketPlace};
