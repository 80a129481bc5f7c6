//! Time and randomness are passed in, so that tests control both and the shipped binary has no way to.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use croupier_rules::fairness::{ClientSeed, ServerSeed};
use croupier_rules::time::Timestamp;
use rand::TryRng;
use rand::rngs::SysRng;

pub type Sleep = Pin<Box<dyn Future<Output = ()> + Send>>;

pub trait Clock: Send + Sync {
    fn now(&self) -> Timestamp;

    /// Ends at about `deadline`. It may end early or late, so the caller reads the clock again.
    fn sleep_until(&self, deadline: Timestamp) -> Sleep;
}

pub trait Seeds: Send + Sync {
    fn server_seed(&self) -> ServerSeed;

    /// The seed of a colour period. The clock asks for these unprompted, so a test keeps them apart from the
    /// seeds that it scripts for players.
    fn period_seed(&self) -> ServerSeed {
        self.server_seed()
    }

    /// The seed offered to a player who has not chosen one.
    fn client_seed(&self) -> ClientSeed {
        ClientSeed::from_bytes(rand::random())
    }
}

#[derive(Clone)]
pub struct Sources {
    pub clock: Arc<dyn Clock>,
    pub seeds: Arc<dyn Seeds>,
}

impl Sources {
    /// The wall clock and the operating system's generator.
    pub fn system() -> Self {
        Sources { clock: Arc::new(OperatingSystem), seeds: Arc::new(OperatingSystem) }
    }
}

struct OperatingSystem;

/// Timers are monotonic and the wall clock can be stepped, so no sleep trusts one reading for longer than this.
const LONGEST_SLEEP: Duration = Duration::from_secs(2);

impl Clock for OperatingSystem {
    fn now(&self) -> Timestamp {
        Timestamp(jiff::Timestamp::now().as_millisecond())
    }

    fn sleep_until(&self, deadline: Timestamp) -> Sleep {
        Box::pin(async move {
            while OperatingSystem.now() < deadline {
                tokio::time::sleep(OperatingSystem.now().until(deadline).min(LONGEST_SLEEP)).await;
            }
        })
    }
}

impl Seeds for OperatingSystem {
    fn server_seed(&self) -> ServerSeed {
        let mut bytes = [0; 32];
        SysRng.try_fill_bytes(&mut bytes).expect("no round may start without the system's random generator");
        ServerSeed::from_bytes(bytes)
    }
}
