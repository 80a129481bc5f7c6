//! A player's money as it moves, for any page to follow.

mod payments;

use crate::openapi::Routes;

pub fn routes(config: &mut Routes) {
    config.service(payments::pending_payments);
}
