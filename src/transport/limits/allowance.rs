//! What one address may do, and hold open.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use croupier_rules::money::Currency;
use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter as Bucket, Quota};
use parking_lot::Mutex;

use super::storage::Stored;
use crate::settings::LimitSettings;

/// For how long a rate per second can be saved up.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(20).expect("it is above zero");
/// For all of an address's sockets, so that reconnecting does not buy a flood new refusals.
const REFUSED_MESSAGES_PER_MINUTE: NonZeroU32 = NonZeroU32::new(2000).expect("it is above zero");
const FLOOD_REMEMBERED: Duration = Duration::from_secs(10);
/// Nobody knows when a socket or a room will close, so this is only a pace for trying again.
const RETRY_OPENING_SECONDS: u64 = 5;

/// What an address may do only so often.
#[derive(Clone, Copy)]
pub enum Act {
    Request,
    Login,
    SignUp,
    Guest,
    Room,
}

/// What an address may have only so many of.
#[derive(Clone, Copy)]
pub enum Resource {
    Connection,
    Socket,
    /// An open room, which counts for the address that created it.
    Room,
}

#[derive(Debug, thiserror::Error)]
#[error("Too many {what} from this address; try again in {retry_after_seconds} s")]
pub struct TooMany {
    what: &'static str,
    pub(crate) retry_after_seconds: u64,
}

impl TooMany {
    pub(super) fn after(what: &'static str, wait: Duration) -> Self {
        TooMany { what, retry_after_seconds: wait.as_secs() + 1 }
    }
}

pub(super) struct Usage {
    pub settings: Arc<LimitSettings>,
    /// Those of all its sockets together.
    pub messages: Bucket,
    pub refused_messages: Bucket,
    /// When it last had no refusal left for a message.
    pub flooded_at: Mutex<Option<Instant>>,
    pub stored: Stored,
    requests: Bucket,
    refusals: Bucket,
    logins: Bucket,
    sign_ups: Bucket,
    guests: Bucket,
    rooms: Bucket,
    connections: AtomicU32,
    sockets: AtomicU32,
    open_rooms: AtomicU32,
}

pub(super) fn per_second(rate: NonZeroU32) -> Bucket {
    // The limiter counts whole nanoseconds, of which each step must take at least one.
    let rate = rate.min(NonZeroU32::new(100_000_000).expect("it is above zero"));
    Bucket::direct(Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS)))
}

impl Usage {
    pub fn new(settings: Arc<LimitSettings>) -> Self {
        Usage {
            messages: per_second(settings.address_messages_per_second),
            refused_messages: Bucket::direct(Quota::per_minute(REFUSED_MESSAGES_PER_MINUTE)),
            flooded_at: Mutex::default(),
            stored: Stored::new(&settings),
            requests: per_second(settings.requests_per_second),
            refusals: per_second(settings.requests_per_second),
            logins: Bucket::direct(Quota::per_minute(settings.logins_per_minute)),
            sign_ups: Bucket::direct(Quota::per_hour(settings.signups_per_hour)),
            guests: Bucket::direct(Quota::per_hour(settings.guests_per_hour)),
            rooms: Bucket::direct(Quota::per_hour(settings.rooms_per_hour)),
            connections: AtomicU32::new(0),
            sockets: AtomicU32::new(0),
            open_rooms: AtomicU32::new(0),
            settings,
        }
    }

    fn open(&self, resource: Resource) -> &AtomicU32 {
        match resource {
            Resource::Connection => &self.connections,
            Resource::Socket => &self.sockets,
            Resource::Room => &self.open_rooms,
        }
    }
}

#[derive(Clone)]
pub struct Allowance(pub(super) Option<Arc<Usage>>);

impl Allowance {
    pub(super) const UNLIMITED: Allowance = Allowance(None);

    /// The allowance against which a stake in this currency is stored. Real money is never counted.
    pub fn for_stakes_in(self, currency: Currency) -> Allowance {
        if currency == Currency::DEMO { self } else { Allowance::UNLIMITED }
    }

    pub fn spend(&self, act: Act) -> Result<(), TooMany> {
        let Some(usage) = &self.0 else { return Ok(()) };
        let (bucket, what) = match act {
            Act::Request => (&usage.requests, "requests"),
            Act::Login => (&usage.logins, "logins"),
            Act::SignUp => (&usage.sign_ups, "sign-ups"),
            Act::Guest => (&usage.guests, "new guests"),
            Act::Room => (&usage.rooms, "new rooms"),
        };
        bucket.check().map_err(|refusal| TooMany::after(what, refusal.wait_time_from(bucket.clock().now())))
    }

    pub fn hold(&self, resource: Resource) -> Result<Held, TooMany> {
        if let Some(usage) = &self.0 {
            let (most, what) = match resource {
                Resource::Connection => (usage.settings.connections_per_address, "connections"),
                Resource::Socket => (usage.settings.sockets_per_address, "open sockets"),
                Resource::Room => (usage.settings.rooms_per_address, "open rooms"),
            };
            usage
                .open(resource)
                .fetch_update(Relaxed, Relaxed, |open| (open < most.get()).then_some(open + 1))
                .map_err(|_| TooMany { what, retry_after_seconds: RETRY_OPENING_SECONDS })?;
        }
        Ok(Held(self.clone(), resource))
    }

    /// Whether the address's sockets have lately been ignoring their refusals, all of them together.
    pub(crate) fn floods_sockets(&self) -> bool {
        let flooded_at = self.0.as_ref().and_then(|usage| *usage.flooded_at.lock());
        flooded_at.is_some_and(|time| time.elapsed() < FLOOD_REMEMBERED)
    }

    /// Counts a refused request. Returns whether the address has been ignoring its refusals.
    pub(crate) fn keeps_pushing(&self) -> bool {
        self.0.as_ref().is_some_and(|usage| usage.refusals.check().is_err())
    }
}

/// One of an address's connections, sockets or rooms, given back when dropped.
pub struct Held(Allowance, Resource);

impl Drop for Held {
    fn drop(&mut self) {
        if let Held(Allowance(Some(usage)), resource) = self {
            usage.open(*resource).fetch_sub(1, Relaxed);
        }
    }
}
