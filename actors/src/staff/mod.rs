//! The operator's staff: their accounts, roles and sessions, and the operator's keys.

mod keys;
mod roles;
mod roster;
mod sessions;

pub use keys::{Key, KeyError, Keys, Scope};
pub use roles::{Permission, Role, UnknownRole};
pub use roster::{Member, Roster, StaffError, StaffId};
pub use sessions::Session;
