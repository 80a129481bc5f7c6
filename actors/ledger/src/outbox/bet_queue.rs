//! Bounds the bets on their way to the operator's wallet. An account has one in flight, so a slow player holds
//! one place however much they send, and a repeated request finds the first one's answer.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::books::AccountKey;
use crate::runtime::{Place, Quota};

const MAX_IN_FLIGHT: usize = 512;
const MAX_WAITING: usize = 8192;
const MAX_WAITING_PER_ACCOUNT: usize = 128;
/// A bet that has waited this long for its turn is refused as busy.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

type Lines = Arc<Mutex<HashMap<AccountKey, Line>>>;

struct Line {
    length: usize,
    front: Arc<Semaphore>,
}

pub(super) struct BetQueue {
    lines: Lines,
    waiting: Quota,
    in_flight: Semaphore,
}

/// A place in an account's line.
pub(super) struct QueuePlace {
    lines: Lines,
    account: AccountKey,
    front: Arc<Semaphore>,
    _place: Place,
}

impl BetQueue {
    pub fn new() -> Self {
        BetQueue {
            lines: Lines::default(),
            waiting: Quota::new(MAX_WAITING),
            in_flight: Semaphore::new(MAX_IN_FLIGHT),
        }
    }

    /// `None` if too many are waiting.
    pub fn join(&self, account: AccountKey) -> Option<QueuePlace> {
        let place = self.waiting.take()?;
        let mut lines = self.lines.lock();
        let line =
            lines.entry(account).or_insert_with(|| Line { length: 0, front: Arc::new(Semaphore::new(1)) });
        (line.length < MAX_WAITING_PER_ACCOUNT).then(|| {
            line.length += 1;
            QueuePlace { lines: self.lines.clone(), account, front: line.front.clone(), _place: place }
        })
    }

    /// The turn lasts until the result is dropped. `None` if it did not come in time.
    pub async fn wait<'a>(&'a self, place: &'a QueuePlace) -> Option<[SemaphorePermit<'a>; 2]> {
        let turn = async { Some([place.front.acquire().await.ok()?, self.in_flight.acquire().await.ok()?]) };
        tokio::time::timeout(LONGEST_WAIT, turn).await.ok()?
    }
}

impl Drop for QueuePlace {
    fn drop(&mut self) {
        let mut lines = self.lines.lock();
        let Some(line) = lines.get_mut(&self.account) else { return };
        line.length -= 1;
        if line.length == 0 {
            lines.remove(&self.account);
        }
    }
}

#[cfg(test)]
mod tests {
    use croupier_rules::money::Currency;

    use super::*;
    use crate::books::PlayerId;

    #[test]
    fn a_full_line_refuses_its_own_account_alone_and_leaves_nothing_behind() {
        let bets = BetQueue::new();
        let account = |player| AccountKey { player: PlayerId(player), currency: Currency::DEMO };
        let places: Vec<QueuePlace> = std::iter::from_fn(|| bets.join(account(1))).collect();
        assert_eq!(places.len(), MAX_WAITING_PER_ACCOUNT);
        assert!(bets.join(account(2)).is_some());
        drop(places);
        assert!(bets.lines.lock().is_empty());
    }
}
