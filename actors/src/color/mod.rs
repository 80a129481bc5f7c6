//! Colour prediction.
//!
//! Invariants: only the latest period can be without a result; a bet is stored only while its period is
//! `active`; a result is committed before its first payment, and `completed` after its last. A [`Period`]
//! holds no seed, total or winner until then, so nothing outside this module can leak one.

pub(crate) mod audit;
mod bets;
mod clock;
mod history;
mod periods;
mod settings;
mod settlement;
mod slots;
mod turnover;

use std::sync::Arc;

use croupier_rules::color::{Schedule, SettingsChange};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use tokio::sync::oneshot;

pub use bets::{Bet, BetError, BetRequest, BetStatus, MAX_BETS_PER_PERIOD};
pub use history::{BetRecord, PeriodRecord};
pub use periods::{Outcome, Period, Status};
pub use settings::{ChangedSettings, GameSettings, SettingsError};
pub use settlement::pay_all;
pub use turnover::void_open_period;

use crate::Services;
use crate::runtime::Mailbox;
use crate::wallet::{Tx, WalletError};
use clock::{ClockActor, Message};

/// The game's name in the ledger.
pub(crate) const GAME: &str = "color";

#[derive(Clone, Copy, Debug)]
pub struct Config {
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

/// The way to the game. Cloning it is cheap.
#[derive(Clone)]
pub struct ColorGame {
    services: Services,
    currency: Currency,
    clock: Mailbox<ClockActor>,
}

impl ColorGame {
    /// Settles every period that ended while the server was down, and opens the current one.
    ///
    /// # Errors
    /// The currency is unknown, or storage fails.
    pub async fn start(services: Services, config: Config, feed: Arc<dyn Feed>) -> Result<Self, WalletError> {
        let now = services.clock.now();
        let recover = services.wallet.submit(move |tx| {
            settings::prepare(tx, config)?;
            turnover::close_due(tx, now)
        });
        recover.await?;
        pay_all(&services.wallet).await?;
        let for_actor = services.clone();
        let clock =
            services.registry.get_or_start("main", move |own| ClockActor::new(for_actor, config, feed, own));
        let game = ColorGame { services, currency: config.currency, clock };
        game.current().await?;
        Ok(game)
    }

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
        self.services.readers().read(move |db| settings::read(db, currency)).await
    }

    /// Changes the settings inside the caller's wallet job, so that a record of the change can share its commit.
    ///
    /// # Errors
    /// The change is out of bounds.
    pub fn change_settings(
        &self,
        tx: &mut Tx,
        change: &SettingsChange,
    ) -> Result<ChangedSettings, SettingsError> {
        let changed = settings::change(tx, self.currency, change)?;
        if turnover::end_pause(tx, &changed.after)? {
            self.reload_after_commit(tx);
        }
        Ok(changed)
    }

    /// Voids a period inside the caller's wallet job. Its bets are then refunded in pieces, as a result would be
    /// paid, and the next period opens on time.
    ///
    /// # Errors
    /// [`WalletError::Stale`] unless `period_id` names a period that has no result yet.
    pub fn void_period(&self, tx: &mut Tx, period_id: &str) -> Result<(), WalletError> {
        let is_latest = periods::latest(tx.db())?.is_some_and(|latest| latest.period_id == period_id);
        if !is_latest || turnover::void_latest(tx)?.is_none() {
            return Err(WalletError::Stale);
        }
        self.reload_after_commit(tx);
        Ok(())
    }

    /// For a job that changes what the clock shows, such as a pause.
    pub fn reload_after_commit(&self, tx: &mut Tx) {
        let clock = self.clock.clone();
        tx.after_commit(move || clock.notify(Message::Reload));
    }

    fn ask(&self, message: Message) -> Result<(), WalletError> {
        self.clock.request(message).map_err(|_| WalletError::Busy)
    }
}
