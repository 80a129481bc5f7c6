//! The routes with which the business is run.

mod actors;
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
mod spreadsheet;
mod staff;
mod timeline;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::openapi::Routes;
pub use actors::History;
pub use metrics::{HttpStats, count_request};
pub use orders::refuse_if_cancelled;
pub use staff::{LoginThrottle, SetupLink};

pub fn routes(config: &mut Routes) {
    config.configure(actors::routes);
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
    pub fn new(name: &'static str, value: impl ToString) -> Fact {
        Fact { name, value: value.to_string() }
    }
}
