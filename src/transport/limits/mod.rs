//! How much one client may ask for. Each address has an [`Allowance`], and each socket a [`Meter`].
//!
//! With `limits.rate_limiting = false` both are empty shells: no address is looked up and no clock is read.

mod address;
mod allowance;
mod capacity;
mod meter;

mod storage;
mod table;

use std::net::IpAddr;
use std::sync::Arc;

use actix_web::HttpRequest;
use parking_lot::Mutex;

pub(crate) use address::{ClientAddress, sender};
pub use allowance::{Act, Allowance, Held, Resource, TooMany};
pub(crate) use capacity::Capacity;

pub use meter::{Meter, TOO_MANY_MESSAGES, Verdict};

pub use storage::{GUEST_BYTES, LOG_ENTRY_BYTES, ROUND_BYTES};

use crate::settings::{Network, Settings};
use allowance::Usage;
use table::Table;

/// Addresses are forgotten in generations of this size, so at most twice as many idle ones are kept.
const ADDRESSES_PER_GENERATION: usize = 16_384;

pub(crate) struct Limits {
    settings: Arc<crate::settings::LimitSettings>,
    proxies: Vec<Network>,
    addresses: Mutex<Table<ClientAddress, Usage>>,
}

impl Limits {
    pub fn new(settings: &Settings) -> Self {
        Limits {
            settings: Arc::new(settings.limits.clone()),
            proxies: settings.proxy.trusted.clone(),
            addresses: Mutex::new(Table::new(ADDRESSES_PER_GENERATION)),
        }
    }

    /// The allowance of whoever sent the request.
    pub fn allowance(&self, request: &HttpRequest) -> Allowance {
        if self.settings.rate_limiting {
            self.allowance_of(address::sender(request, &self.proxies))
        } else {
            Allowance::UNLIMITED
        }
    }

    /// Counts a new TCP connection. A proxy's connections are everybody's, so they are not counted.
    pub fn admit_connection(&self, peer: IpAddr) -> Result<Held, TooMany> {
        let counts = self.settings.rate_limiting && !address::is_among(&self.proxies, peer);
        if counts { self.allowance_of(peer) } else { Allowance::UNLIMITED }.hold(Resource::Connection)
    }

    fn allowance_of(&self, address: IpAddr) -> Allowance {
        if address::is_among(&self.settings.exempt, address) {
            return Allowance::UNLIMITED;
        }
        let usage = self.addresses.lock().get_or_insert(address.into(), || Usage::new(self.settings.clone()));
        Allowance(Some(usage))
    }
}
