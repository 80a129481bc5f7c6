//! What the routes share: replies, request bodies, callers, wire values and plain WebSockets.

mod access;
mod body;
mod caller;
pub mod connection;
mod dots;
mod expected;
pub mod keys;
mod proxy;
mod reply;
mod sockets;
pub mod websocket;
pub mod wire;

pub use access::{
    Operator, Staff, address_for_log, find_staff_session, may, new_session_token, session_hash,
};
pub use body::{Body, OptionalBody, explain_bad_requests, parse_json, read_body};
pub use caller::{SignedIn, bearer, read_token};
pub use dots::unescape_dots;
pub use expected::{Expected, check_read_only};
pub use proxy::{country, is_https, origin, warn_of_unlisted_proxy};
pub use reply::{ApiError, ApiResult, Bare, Success, Text, no_such_route, ok};
pub use sockets::{OpenSockets, SocketPlace};
