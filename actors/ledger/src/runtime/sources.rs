//! Time and randomness are passed in, so that tests control both and the shipped binary has no way to.

use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use croupier_rules::fairness::{ClientSeed, ServerSeed};
use croupier_rules::time::Timestamp;
use parking_lot::Mutex;
use rand::TryRng;
use rand::rngs::SysRng;

use super::{Lapse, Lapses};

pub type Sleep = Pin<Box<dyn Future<Output = ()> + Send>>;

pub trait Clock: Send + Sync {
    fn now(&self) -> Timestamp;

    /// Ends at about `deadline`. It may end early or late, so the caller reads the clock again.
    fn sleep_until(&self, deadline: Timestamp) -> Sleep;

    /// It includes any lapse that an earlier reading has shown.
    fn lapses(&self) -> &Lapses;
}

pub trait Seeds: Send + Sync {
    fn server_seed(&self) -> ServerSeed;

    /// The seed of a round that a clock opens unprompted. A test keeps these apart from the seeds that it scripts
    /// for players.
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
        Sources { clock: WallClock::start(), seeds: Arc::new(OperatingSystem) }
    }
}

/// Timers are monotonic and the wall clock can be stepped, so no sleep trusts one reading for longer than this.
const LONGEST_SLEEP: Duration = Duration::from_secs(2);
const LOOK_EVERY: Duration = Duration::from_millis(250);

struct WallClock {
    last_look: Mutex<(Instant, Timestamp)>,
    lapses: Lapses,
}

impl WallClock {
    /// A thread keeps looking at it, so a long gap between two looks means that nothing ran.
    fn start() -> Arc<WallClock> {
        let last_look = Mutex::new((Instant::now(), wall_time()));
        let clock = Arc::new(WallClock { last_look, lapses: Lapses::default() });
        let watched = Arc::downgrade(&clock);
        std::thread::spawn(move || {
            while watched.upgrade().map(|clock| clock.look()).is_some() {
                std::thread::sleep(LOOK_EVERY);
            }
        });
        clock
    }

    fn look(&self) {
        let mut last_look = self.last_look.lock();
        let look = (Instant::now(), wall_time());
        if let Some(lapse) = Lapse::between(std::mem::replace(&mut last_look, look), look) {
            self.lapses.add(lapse);
        }
    }
}

fn wall_time() -> Timestamp {
    Timestamp(jiff::Timestamp::now().as_millisecond())
}

impl Clock for WallClock {
    fn now(&self) -> Timestamp {
        wall_time()
    }

    fn sleep_until(&self, deadline: Timestamp) -> Sleep {
        Box::pin(async move {
            while wall_time() < deadline {
                tokio::time::sleep(wall_time().until(deadline).min(LONGEST_SLEEP)).await;
            }
        })
    }

    fn lapses(&self) -> &Lapses {
        // After a freeze, an actor may run before the thread does.
        self.look();
        &self.lapses
    }
}

struct OperatingSystem;

impl Seeds for OperatingSystem {
    fn server_seed(&self) -> ServerSeed {
        let mut bytes = [0; 32];
        SysRng.try_fill_bytes(&mut bytes).expect("no round may start without the system's random generator");
        ServerSeed::from_bytes(bytes)
    }
}
