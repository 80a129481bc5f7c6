//! The routes with which the business is run.

mod actors;
mod changes;
mod currencies;
mod staff;

use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

pub use staff::{LoginThrottle, SetupLink};

pub fn routes(config: &mut ServiceConfig) {
    config.configure(actors::routes);
    config.configure(changes::routes);
    config.configure(currencies::routes);
    config.configure(staff::routes);
}

/// The body of a change that its path describes in full.
#[derive(Deserialize, ToSchema)]
pub struct Reason {
    /// For the change log.
    pub reason: Option<String>,
}
