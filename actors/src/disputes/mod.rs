//! The reads with which staff answer a dispute. Each game tells its own rounds' moves; the money is here.

mod ledger;
mod search;

pub use ledger::{Movement, MovementFilter, StakeRecord};
pub use search::{Found, SeatMatch};
