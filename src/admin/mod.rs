//! The routes with which the business is run.

mod actors;
mod bonuses;
mod brand;
mod changes;
mod controls;
mod countries;
mod currencies;
mod dashboard;
mod disputes;
mod feeds;
mod keys;
mod metrics;
mod orders;
mod payments;
mod player_lists;
mod players;
mod privacy;
mod query;
mod recovery;
mod reports;
mod restrictions;
mod staff;
mod timeline;

use croupier_actors::kit;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::transport::Routes;

pub use actors::History;
pub use metrics::{HttpStats, count_request};

pub use staff::{Logins, SetupLink};

pub fn routes(config: &mut Routes) {
    config.configure(actors::routes);
    config.configure(bonuses::routes);
    config.configure(brand::routes);
    config.service(changes::list);
    config.configure(controls::routes);
    config.configure(countries::routes);
    config.configure(currencies::routes);
    config.service(dashboard::read);
    config.configure(disputes::routes);
    config.configure(feeds::routes);
    config.configure(keys::routes);
    config.service(metrics::metrics);
    config.configure(orders::routes);
    config.configure(payments::routes);
    config.configure(player_lists::routes);
    config.configure(players::routes);
    config.configure(privacy::routes);
    config.configure(reports::routes);
    config.configure(staff::routes);
    config.service(timeline::read);
}

/// The body of a change that its path describes in full.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Reason)]
pub struct ChangeReason {
    /// For the change log.
    pub reason: Option<String>,
}

/// A named value, for people to read.
#[derive(Serialize, ToSchema)]
pub struct Fact {
    name: &'static str,
    value: String,
}

impl Fact {
    fn list(facts: Vec<kit::Fact>) -> Vec<Fact> {
        facts.into_iter().map(|(name, value)| Fact { name, value }).collect()
    }
}
