//! Colour prediction.
//!
//! Invariants: only the latest period can be without a result; a bet is stored only while its period is
//! `active`; a result is committed before its first payment, and `completed` after its last. A [`Period`]
//! holds no seed, total or winner until then, so nothing outside this module can leak one.

mod audit;
mod bets;
mod clock;
mod history;
mod host;
mod periods;
mod settings;
mod settlement;
mod slots;
mod story;
mod turnover;

use std::sync::Arc;

use croupier_ledger::runtime::Mailbox;
use croupier_ledger::{GameTx, Kit, WalletError};
use croupier_rules::color::{Schedule, SettingsChange};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use tokio::sync::oneshot;

pub use bets::{Bet, BetError, BetRequest, BetStatus, MAX_BETS_PER_PERIOD};
pub use periods::{Outcome, Period, Status};
pub use settings::{ChangedSettings, GameSettings, SettingsError};

use clock::{ClockActor, Message};

const RULES_VERSION: u32 = 1;
/// The clock's id in the registry.
const CLOCK: &str = "main";

#[derive(Clone, Copy, Debug)]
pub struct ColorGame {
    pub currency: Currency,
    /// Its offset always counts, and its durations only in a new database.
    pub schedule: Schedule,
}

/// A period at one reading of the clock.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub period: Arc<Period>,
    pub now: Timestamp,
    /// The period takes no bets, because of its currency, for want of limits, or since a restore.
    pub paused: bool,
}

impl Snapshot {
    /// Betting closes by the clock, even if that is not stored yet. It is also closed in a period that is
    /// far off, and so about to be voided.
    pub fn status(&self) -> Status {
        let slot = self.period.slot;
        match self.period.status {
            Status::Active if self.now >= slot.betting_end() || slot.is_far_off(self.now) => {
                Status::BettingClosed
            }
            status => status,
        }
    }

    /// When the next period opens, if the game stands paused between two.
    pub fn next_start(&self) -> Option<Timestamp> {
        let slot = self.period.slot;
        let is_between = self.paused && (self.now >= slot.end() || slot.is_far_off(self.now));
        is_between.then(|| slot.schedule.slot_at(self.now).end())
    }

    pub fn can_bet(&self) -> bool {
        self.status() == Status::Active && !self.paused
    }
}

/// Hears what has been committed. It is called on the clock's thread, so it must not wait.
pub trait Feed: Send + Sync {
    /// A period opened, closed for bets or completed.
    fn period_changed(&self, snapshot: &Snapshot);

    fn bets_settled(&self, bets: &[Bet]);
}

/// The running game. Cloning it is cheap.
#[derive(Clone)]
pub struct ColorTable {
    kit: Kit,
    currency: Currency,
    clock: Mailbox<ClockActor>,
}

impl ColorGame {
    /// Opens the current period.
    ///
    /// # Errors
    /// Storage fails.
    pub async fn start(self, kit: Kit, feed: Arc<dyn Feed>) -> Result<ColorTable, WalletError> {
        kit.wallet.submit(move |tx| settings::prepare(tx, self)).await?;
        let for_actor = kit.clone();
        let clock = kit.registry.get_or_start(CLOCK, move |own| ClockActor::new(for_actor, self, feed, own));
        let table = ColorTable { kit, currency: self.currency, clock };
        table.current().await?;
        Ok(table)
    }
}

impl ColorTable {
    /// The current period, which also counts as paused while staff have paused the game.
    ///
    /// # Errors
    /// The clock is busy, or storage fails.
    pub async fn current(&self) -> Result<Snapshot, WalletError> {
        self.with_current(Snapshot::clone).await
    }

    /// Runs `look` between two of the feed's announcements, so a listener that it adds misses none.
    ///
    /// # Errors
    /// The clock is busy, or could not load a period.
    pub async fn with_current<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<T, WalletError> {
        let (reply, answer) = oneshot::channel();
        self.ask(Message::Look(Box::new(move |snapshot| _ = reply.send(look(snapshot)))))?;
        answer.await.map_err(|_| WalletError::Storage)
    }

    /// Places a bet, and returns once it is on disk.
    ///
    /// # Errors
    /// The bet is refused, and nothing has moved.
    pub async fn bet(&self, request: BetRequest) -> Result<Bet, BetError> {
        let (reply, answer) = oneshot::channel();
        self.ask(Message::Bet(request, reply))?;
        answer.await.map_err(|_| WalletError::Storage)?.await
    }

    /// The settings that the next period will open with.
    ///
    /// # Errors
    /// The read fails.
    pub async fn settings(&self) -> Result<GameSettings, WalletError> {
        let currency = self.currency;
        self.kit.readers.read(move |db| settings::read(db, currency)).await
    }

    /// Changes the settings inside the caller's wallet job, so that a record of the change can share its commit.
    ///
    /// # Errors
    /// The change is out of bounds.
    pub fn change_settings(
        &self,
        tx: &mut GameTx,
        change: &SettingsChange,
    ) -> Result<ChangedSettings, SettingsError> {
        let changed = settings::change(tx, self.currency, change)?;
        if turnover::end_pause(tx, &changed.after)? {
            let clock = self.clock.clone();
            tx.after_commit(move || clock.notify(Message::Reload));
        }
        Ok(changed)
    }

    fn ask(&self, message: Message) -> Result<(), WalletError> {
        self.clock.request(message).map_err(|_| WalletError::Busy)
    }
}
