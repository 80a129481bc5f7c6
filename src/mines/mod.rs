//! Mines on the wire: Socket.IO, bridged behind actix-web, and the operator's bonus routes.

mod bonuses;
mod bridge;
mod incoming;
mod outgoing;
mod packets;
mod socket;

use actix_web::web::ServiceConfig;

pub use bridge::Bridge;

pub fn routes(config: &mut ServiceConfig) {
    config.configure(bridge::routes).configure(bonuses::routes);
}
