//! What staff answer a dispute with. Each game tells its own rounds' moves; the money is here.

mod ledger;
mod rounds;
mod search;

pub use ledger::{Movement, MovementFilter, StakeRecord};
pub use search::Found;
