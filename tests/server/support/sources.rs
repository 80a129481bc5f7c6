//! A clock and a seed source that the test controls.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use croupier_ledger::runtime::{Clock, Lapse, Lapses, Seeds, Sleep};
use croupier_rules::fairness::{ClientSeed, ServerSeed};
use croupier_rules::time::Timestamp;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokio::runtime;
use tokio::sync::watch;

pub fn at(time: &str) -> Timestamp {
    Timestamp(time.parse::<jiff::Timestamp>().unwrap().as_millisecond())
}

/// Stands still until it is moved. Its reading and its timers can be moved apart.
pub struct ManualClock {
    reading: Mutex<Timestamp>,
    timers: watch::Sender<Timestamp>,
    lapses: Lapses,
    runtimes: Mutex<Option<HashMap<runtime::Id, runtime::Handle>>>,
}

impl ManualClock {
    pub fn new(now: Timestamp) -> Self {
        ManualClock {
            reading: Mutex::new(now),
            timers: watch::Sender::new(now),
            lapses: Lapses::default(),
            runtimes: Mutex::default(),
        }
    }

    pub fn set(&self, now: Timestamp) {
        self.set_reading(now);
        self.fire_timers_up_to(now);
    }

    pub fn advance(&self, span: Duration) {
        self.set(self.now() + span);
    }

    /// Steps the clock, where `set` and `advance` stand for time that passes while the server runs.
    pub fn jump(&self, to: Timestamp) {
        let mut reading = self.reading.lock();
        self.lapses.add(Lapse { from: std::mem::replace(&mut reading, to), to, froze: false });
        self.fire_timers_up_to(to);
    }

    /// Moves the reading alone, so that timers run late.
    pub fn set_reading(&self, now: Timestamp) {
        *self.reading.lock() = now;
    }

    /// Moves the timers alone, so that they wake early.
    pub fn fire_timers_up_to(&self, time: Timestamp) {
        self.timers.send_replace(time);
    }

    pub fn sleepers(&self) -> usize {
        self.timers.receiver_count()
    }

    /// From now on, remembers each runtime that asks the time. That is a test's only way to the server's.
    pub fn watch_runtimes(&self) {
        *self.runtimes.lock() = Some(HashMap::new());
    }

    /// The tasks alive in those runtimes, but for the test's own. Tokio leaves out tasks bound to a thread.
    pub fn server_tasks(&self) -> usize {
        let (runtimes, own) = (self.runtimes.lock(), runtime::Handle::current().id());
        let others = runtimes.iter().flatten().filter(|(id, _)| **id != own);
        others.map(|(_, other)| other.metrics().num_alive_tasks()).sum()
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Timestamp {
        if let Some(runtimes) = &mut *self.runtimes.lock()
            && let Ok(caller) = runtime::Handle::try_current()
        {
            runtimes.entry(caller.id()).or_insert(caller);
        }
        *self.reading.lock()
    }

    fn sleep_until(&self, deadline: Timestamp) -> Sleep {
        let mut timers = self.timers.subscribe();
        Box::pin(async move {
            if timers.wait_for(|&time| time >= deadline).await.is_err() {
                std::future::pending().await
            }
        })
    }

    fn lapses(&self) -> &Lapses {
        &self.lapses
    }
}

/// Gives the seeds that were queued, then a fixed series.
#[derive(Default)]
pub struct ScriptedSeeds {
    queued: Mutex<VecDeque<ServerSeed>>,
    issued: Mutex<Vec<ServerSeed>>,
    count: AtomicU64,
    periods: AtomicU64,
    panic_once: AtomicBool,
}

impl ScriptedSeeds {
    pub fn queue(&self, text: &str) {
        self.queued.lock().push_back(ServerSeed::from_text(text));
    }

    /// The seed behind a commitment, so that a test can know what the server keeps secret.
    pub fn behind(&self, commitment: &str) -> ServerSeed {
        self.issued
            .lock()
            .iter()
            .rev()
            .find(|seed| seed.commitment() == commitment)
            .expect("an issued seed")
            .clone()
    }

    /// Makes whoever next asks for a seed panic.
    pub fn panic_once(&self) {
        self.panic_once.store(true, SeqCst);
    }
}

impl Seeds for ScriptedSeeds {
    fn server_seed(&self) -> ServerSeed {
        assert!(!self.panic_once.swap(false, SeqCst), "the test asked for this panic");
        let next =
            || ServerSeed::from_bytes(Sha256::digest(self.count.fetch_add(1, SeqCst).to_be_bytes()).into());
        let seed = self.queued.lock().pop_front().unwrap_or_else(next);
        self.issued.lock().push(seed.clone());
        seed
    }

    fn period_seed(&self) -> ServerSeed {
        let number = self.periods.fetch_add(1, SeqCst);
        let seed = ServerSeed::from_bytes(Sha256::digest(format!("period {number}")).into());
        self.issued.lock().push(seed.clone());
        seed
    }

    fn client_seed(&self) -> ClientSeed {
        ClientSeed::from_bytes(self.count.load(SeqCst).to_be_bytes())
    }
}
