//! What staff and the operator's platform do to players and games. Each change is logged in its own job.

mod blocks;
mod cashier;
mod orders;
pub(crate) mod pauses;

pub use orders::OrderOutcome;
pub use pauses::GAMES;
