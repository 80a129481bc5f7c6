//! What staff and the operator's platform do to players and games. Each change is logged in its own job.

mod blocks;
mod brand;
mod cashier;
mod orders;
mod pauses;

pub use blocks::set_blocked;
pub use brand::{store_brand, stored_brand};
pub use cashier::logged_transfer;
pub use orders::{OrderOutcome, cancel_order, order_outcome};
pub use pauses::ALL_GAMES;
