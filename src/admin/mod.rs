//! The routes with which the business is run.

mod actors;
mod bonuses;
mod brand;
mod changes;
mod controls;
mod currencies;
mod disputes;
mod keys;
mod metrics;
mod orders;
mod payments;
mod players;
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
    config.configure(changes::routes);
    config.configure(controls::routes);
    config.configure(currencies::routes);
    config.configure(disputes::routes);
    config.configure(keys::routes);
    config.configure(metrics::routes);
    config.configure(orders::routes);
    config.configure(payments::routes);
    config.configure(players::routes);
    config.configure(reports::routes);
    config.configure(staff::routes);
    config.configure(timeline::routes);
}

/// The body of a change that its path describes in full.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Reason {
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
