//! The routes with which the business is run.

mod actors;
mod currencies;

use actix_web::web::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    config.configure(actors::routes).configure(currencies::routes);
}
