//! Who is calling, and what that opens: players' tokens, the staff's sessions and the operator's keys.

mod hs256;
pub(crate) mod keys;
mod passwords;
mod players;
pub(crate) mod scopes;
mod staff;
pub(crate) mod tokens;

pub(crate) use passwords::Passwords;
pub use players::{SignedIn, country};
pub(crate) use players::{bearer, read_token};
pub(crate) use staff::{Operator, address_for_log, find_staff_session, new_session_token, session_hash};
pub use staff::{Staff, may};
pub use tokens::{InSession, TokenError, Tokens};
