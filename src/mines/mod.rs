//! Mines on the wire: Socket.IO, bridged behind actix-web, and the operator's bonus routes.

mod bonuses;
mod bridge;
mod first_ping;
mod frames;
pub mod incoming;
mod outgoing;
pub mod packets;
mod pipe;
mod socket;

use crate::openapi::Routes;
pub use bridge::Bridge;
pub use outgoing::Bonus;

pub fn routes(config: &mut Routes) {
    config.undocumented(|plain| plain.configure(bridge::routes)).configure(bonuses::routes);
}
