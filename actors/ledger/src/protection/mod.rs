//! Setting and reading a player's limits and breaks. It is the gate that enforces them.

mod annulment;
mod changes;
mod in_force;
mod tally;

pub use annulment::annul_breaks;
pub use changes::{Change, Protection, ProtectionError, Update, open_account};
pub use in_force::{LimitInForce, LimitsAndBreaks};
