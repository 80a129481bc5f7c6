//! Monopoly's edge: the socket at `/`, its wire types, and the routes that describe a table before anyone pays.

pub mod incoming;
mod lookup;
mod outgoing;
mod socket;
mod views;

use std::num::NonZeroU32;

use actix_web::web;
use croupier_actors::Services;
use croupier_actors::monopoly::{Monopoly, Settings};
use croupier_rules::monopoly::Rake;

use crate::openapi::Routes;
use crate::settings::{self, MonopolySettings};
use crate::web::websocket;

pub fn routes(config: &mut Routes) {
    // The guard is on the resource, so that a plain GET goes on to the lobby page.
    config.undocumented(|plain| {
        plain.service(web::resource("/").guard(websocket::is_upgrade()).to(socket::connect))
    });
    config.service(lookup::room).service(lookup::split);
}

/// Brings back the tables that the last run left open.
pub async fn start(
    services: &Services,
    configured: &MonopolySettings,
    max_rooms: NonZeroU32,
) -> anyhow::Result<Monopoly> {
    let settings = Settings {
        rake: Rake::from_hundredths(configured.rake_percent.hundredths.into())?,
        turn_time: settings::seconds(configured.turn_seconds),
        grace: settings::seconds(configured.grace_seconds),
        max_turns: configured.max_turns.get(),
        max_open_tables: max_rooms.get() as usize,
    };
    Ok(Monopoly::start(services.clone(), settings, outgoing::encode).await?)
}
