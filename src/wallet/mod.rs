//! A player's money as it moves, for any page to follow.

mod balance;
mod payments;

pub use balance::send_balances;

use crate::openapi::Routes;

pub fn routes(config: &mut Routes) {
    config.service(payments::pending_payments).undocumented(|plain| plain.service(balance::connect));
}
