//! Colour prediction.
//!
//! Invariants: only the latest period of a table can be without a result; a bet is stored only while its period is
//! `active`; a result is committed before its first payment, and `completed` after its last. A [`Period`]
//! holds no seed, total or winner until then, so nothing outside this module can leak one.

mod audit;
mod bets;
mod clock;
mod expiry;
mod history;
mod host;
mod overview;
mod periods;
mod placement;
mod settings;
mod settlement;
mod slots;
mod story;
mod tables;
mod tally;
mod turnover;

use std::sync::Arc;

use croupier_ledger::runtime::Mailbox;
use croupier_ledger::{GameTx, Kit, WalletError};
use croupier_rules::color::{Schedule, SettingsChange};
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use tokio::sync::oneshot;

pub use bets::{Bet, BetError, BetRequest, BetStatus, MAX_BETS_PER_PERIOD};
pub use overview::{Risk, TableOverview};
pub use periods::{Outcome, Period, Status};
pub use settings::{GameSettings, SettingsError};
pub use tables::{TableChange, TableId};

use clock::{ClockActor, Message};

const RULES_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub struct ColorGame {
    /// Of `classic`.
    pub currency: Currency,
    /// Its offset always counts, and its durations only for `classic` in a new database.
    pub schedule: Schedule,
}

/// A period at one reading of the clock.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub period: Arc<Period>,
    pub now: Timestamp,
    /// The period takes no bets, because of its currency, for want of limits, since a restore, or as its table is off.
    pub paused: bool,
    pub is_enabled: bool,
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
        let is_between =
            self.paused && self.is_enabled && (self.now >= slot.end() || slot.is_far_off(self.now));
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

    /// They are all of one period.
    fn bets_settled(&self, bets: &[Bet]);

    fn has_listeners(&self, table: &TableId) -> bool;
}

/// The running game. Cloning it is cheap.
#[derive(Clone)]
pub struct ColorTables {
    kit: Kit,
    game: ColorGame,
    feed: Arc<dyn Feed>,
    pub classic: ColorTable,
}

/// One table and its clock. Cloning it is cheap.
#[derive(Clone)]
pub struct ColorTable {
    pub id: TableId,
    kit: Kit,
    clock: Mailbox<ClockActor>,
}

impl ColorGame {
    /// Starts each table's clock, and opens the current period of `classic`.
    ///
    /// # Errors
    /// Storage fails.
    pub async fn start(self, kit: Kit, feed: Arc<dyn Feed>) -> Result<ColorTables, WalletError> {
        kit.wallet.submit(move |tx| settings::prepare(tx, self)).await?;
        let classic = self.start_table(&kit, TableId::classic(), &feed);
        classic.current().await?;
        for table in kit.readers.read(tables::drawn).await? {
            self.start_table(&kit, table.id, &feed);
        }
        actix::spawn(expiry::run(kit.clone()));
        Ok(ColorTables { kit, game: self, feed, classic })
    }

    fn start_table(self, kit: &Kit, id: TableId, feed: &Arc<dyn Feed>) -> ColorTable {
        let (own_kit, table, feed) = (kit.clone(), id.clone(), feed.clone());
        let clock = kit
            .registry
            .get_or_start(id.clock_id(), move |own| ClockActor::new(own_kit, self, table, feed, own));
        ColorTable { id, kit: kit.clone(), clock }
    }
}

impl ColorTables {
    /// `None` if there is no such table.
    ///
    /// # Errors
    /// The read fails.
    pub async fn table(&self, id: TableId) -> Result<Option<ColorTable>, WalletError> {
        if let Some(clock) = self.kit.registry.get(id.clock_id()) {
            return Ok(Some(ColorTable { id, kit: self.kit.clone(), clock }));
        }
        let added = self.kit.readers.read(move |db| tables::find(db, &id)).await?;
        Ok(added.map(|table| self.game.start_table(&self.kit, table.id, &self.feed)))
    }

    /// # Errors
    /// The read fails.
    pub async fn overview(&self) -> Result<Vec<TableOverview>, WalletError> {
        let (currency, catalog) = (self.game.currency, self.kit.currencies.current());
        self.kit.readers.read(move |db| overview::read(db, currency, &catalog)).await
    }

    /// Adds or changes a table inside the caller's job. Returns it as it was, if it was, and as it is.
    ///
    /// # Errors
    /// The change is out of bounds, or there is no room for another table.
    pub fn change(
        &self,
        tx: &mut GameTx,
        id: &TableId,
        change: &TableChange,
    ) -> Result<(Option<TableOverview>, TableOverview), SettingsError> {
        let read = |tx: &mut GameTx| {
            let all = overview::read(tx.db(), self.game.currency, &self.kit.currencies.current());
            all.map(|all| all.into_iter().find(|table| table.id == *id))
        };
        let before = read(tx)?;
        tables::change(tx, id, change)?;
        self.reload_after_commit(tx, id.clone());
        Ok((before, read(tx)?.ok_or(WalletError::Stale)?))
    }

    /// The settings that the next period of `classic` will open with.
    ///
    /// # Errors
    /// The read fails.
    pub async fn settings(&self) -> Result<GameSettings, WalletError> {
        let currency = self.game.currency;
        self.kit.readers.read(move |db| settings::read(db, currency)).await
    }

    /// Changes those inside the caller's job, so that a record of the change can share its commit. Returns them
    /// as they were, and as they are.
    ///
    /// # Errors
    /// The change is out of bounds.
    pub fn change_settings(
        &self,
        tx: &mut GameTx,
        change: &SettingsChange,
    ) -> Result<[GameSettings; 2], SettingsError> {
        let [before, after] = settings::change(tx, self.game.currency, change)?;
        if turnover::end_pause(tx, &after)? {
            self.reload_after_commit(tx, TableId::classic());
        }
        Ok([before, after])
    }

    fn reload_after_commit(&self, tx: &mut GameTx, table: TableId) {
        let registry = self.kit.registry.clone();
        tx.after_commit(move || ClockActor::reload(&registry, table.clock_id()));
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

    fn ask(&self, message: Message) -> Result<(), WalletError> {
        self.clock.request(message).map_err(|_| WalletError::Busy)
    }
}
