//! The operator's staff: their accounts, roles and sessions, the operator's keys, and the log of what they change.

mod changes;
mod keys;
mod offline;
mod roles;
mod roster;
mod sessions;

pub use changes::{Author, Change, ChangeFilter};
pub use keys::{Key, KeyError, Keys, Scope};
pub use offline::{OfflineError, with_roster};
pub use roles::{Permission, Role, UnknownRole};
pub use roster::{Member, Roster, StaffError, StaffId};
pub use sessions::Session;
