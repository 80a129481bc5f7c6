//! How much one address may have us store without staking real money, which is never counted.

use std::time::{Duration, Instant};

use croupier_actors::kit::Writing;
use parking_lot::Mutex;

use super::allowance::{Allowance, TooMany};
use crate::settings::LimitSettings;

const DAY: Duration = Duration::from_secs(86_400);
/// Games under way may go this far past the day's share, so that what has begun can finish.
const DAY_WITH_RESERVE: Duration = Duration::from_secs(86_400 + 86_400 / 4);

/// What these take in the database, with their transfers and indexes.
pub const GUEST_BYTES: usize = 600;
pub const ROUND_BYTES: usize = 400;
pub const LOG_ENTRY_BYTES: usize = 600;

/// Chat has a share of its own, so that it cannot use up the games'.
pub(super) struct Stored {
    play: Tab,
    chat: Tab,
}

/// Bytes that are forgotten at an even pace. Unlike a rate limiter's bucket it can be overdrawn, and so can be
/// charged once a write is known to be made: a refused request costs nothing.
struct Tab {
    kilobytes_per_day: u32,
    cleared_at: Mutex<Instant>,
}

impl Stored {
    pub fn new(settings: &LimitSettings) -> Self {
        let tab = |kilobytes_per_day| Tab { kilobytes_per_day, cleared_at: Mutex::new(Instant::now()) };
        Stored {
            play: tab(settings.free_play_kilobytes_per_day.get()),
            chat: tab(settings.chat_kilobytes_per_day.get()),
        }
    }

    fn tab(&self, writing: Writing) -> &Tab {
        if matches!(writing, Writing::Chat) { &self.chat } else { &self.play }
    }
}

impl Tab {
    /// How long until no more than `credit`'s worth is owed.
    fn wait(&self, credit: Duration, now: Instant) -> Duration {
        self.cleared_at.lock().saturating_duration_since(now + credit)
    }

    fn add(&self, bytes: usize, now: Instant) {
        let mut cleared_at = self.cleared_at.lock();
        *cleared_at = now.max(*cleared_at) + DAY / 1000 * bytes as u32 / self.kilobytes_per_day;
    }
}

impl Allowance {
    pub fn may_store(&self, writing: Writing) -> Result<(), TooMany> {
        let Some(usage) = &self.0 else { return Ok(()) };
        let (credit, what) = match writing {
            Writing::Beginning => (DAY, "free games"),
            Writing::Move => (DAY_WITH_RESERVE, "moves in free games"),
            Writing::Chat => (DAY, "chat messages"),
        };
        let wait = usage.stored.tab(writing).wait(credit, Instant::now());
        if wait.is_zero() { Ok(()) } else { Err(TooMany::after(what, wait)) }
    }

    pub fn stored(&self, writing: Writing, bytes: usize) {
        if let Some(usage) = &self.0 {
            usage.stored.tab(writing).add(bytes, Instant::now());
        }
    }

    /// Both, for a write that nothing else can refuse.
    pub fn store(&self, writing: Writing, bytes: usize) -> Result<(), TooMany> {
        self.may_store(writing).map(|()| self.stored(writing, bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_refills_evenly_and_no_more_than_a_day_is_saved_up() {
        let start = Instant::now();
        let tab = Tab { kilobytes_per_day: 24, cleared_at: Mutex::new(start) };
        let (later, hour) = (start + 10 * DAY, DAY / 24);
        tab.add(24_000, later);
        assert_eq!(tab.wait(DAY, later), Duration::ZERO);
        tab.add(2_000, later);
        assert_eq!(tab.wait(DAY, later), 2 * hour);
        assert_eq!(tab.wait(DAY, later + hour), hour);
        assert_eq!(tab.wait(DAY_WITH_RESERVE, later), Duration::ZERO);
    }
}
