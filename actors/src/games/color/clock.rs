//! The clock actor. It holds the current period, admits bets by its own reading of the clock without waiting for
//! their money, and turns periods over. Long settlements run beside it, so the next period opens on time.

use std::sync::Arc;

use croupier_ledger::runtime::{Behavior, Registry, WeakMailbox};
use croupier_ledger::{Kit, Pending};
use croupier_rules::color::Slot;
use croupier_rules::time::Timestamp;
use futures_util::future::join_all;
use serde_json::json;
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;

use super::placement::Placement;
use super::settlement::{self, Piece};
use super::turnover::{self, Opening};
use super::{Bet, BetError, BetRequest, ColorGame, Feed, Period, Snapshot, Status, TableId};

const AT_ONCE: Timestamp = Timestamp(0);

pub(super) enum Message {
    Bet(BetRequest, oneshot::Sender<Pending<Bet, BetError>>),
    /// Dropped uncalled if there is no period to show.
    Look(Box<dyn FnOnce(&Snapshot) + Send>),
    /// Somebody else's job changed the stored period.
    Reload,
}

pub(super) struct ClockActor {
    kit: Kit,
    game: ColorGame,
    table: TableId,
    feed: Arc<dyn Feed>,
    period: Option<Arc<Period>>,
    /// The slot that is going by without a period, after a restore.
    skipped: Option<Slot>,
    stale: bool,
    is_enabled: bool,
    /// No period is open, since nobody was there for one. So an idle table writes nothing.
    is_resting: bool,
    /// Only for showing: it is the wallet's gate that refuses the bets.
    paused_by_staff: bool,
    /// After a failed turnover only the timer tries again, so that requests do not queue behind the attempts.
    failing: bool,
    payments_due: Arc<Notify>,
    payer: JoinHandle<()>,
}

impl ClockActor {
    pub fn new(
        kit: Kit,
        game: ColorGame,
        table: TableId,
        feed: Arc<dyn Feed>,
        own: WeakMailbox<Self>,
    ) -> Self {
        let payments_due = Arc::new(Notify::new());
        let payer =
            actix::spawn(keep_paying(kit.clone(), table.clone(), feed.clone(), payments_due.clone(), own));
        ClockActor {
            kit,
            game,
            table,
            feed,
            period: None,
            skipped: None,
            stale: true,
            is_enabled: true,
            is_resting: false,
            paused_by_staff: false,
            failing: false,
            payments_due,
            payer,
        }
    }

    /// Has a clock look again at what is stored.
    pub fn reload(registry: &Registry, id: &str) {
        if let Some(clock) = registry.get::<ClockActor>(id) {
            clock.notify(Message::Reload);
        }
    }

    /// Brings storage up to `now`, and adopts what is stored. The jobs queue behind every bet admitted so far.
    async fn turn_over(&mut self, now: Timestamp, is_waiting: bool) {
        let (wallet, game, seeds) = (&self.kit.wallet, self.game, self.kit.seeds.clone());
        let (to_close, to_open) = (self.table.clone(), self.table.clone());
        let closing = wallet.submit(move |tx| turnover::close_due(tx, &to_close, now));
        // These are all of most periods, whose result is thus announced before the next one opens.
        let paying = settlement::queue_pieces(wallet, &self.table);
        let opening =
            wallet.submit(move |tx| turnover::open_due(tx, game, &to_open, &*seeds, now, is_waiting));
        let pauses = wallet.submit(|tx| tx.is_paused());
        let (closed, paid, opened) = (closing.await, join_all(paying).await, opening.await);
        let was_paused = self.paused_by_staff;
        self.paused_by_staff = pauses.await.unwrap_or(was_paused);

        self.failing = closed.is_err() || opened.is_err();
        if !matches!(paid.last(), Some(Ok(None))) {
            self.payments_due.notify_one();
        }
        if let Ok(Some(period)) = closed {
            self.adopt(period, false);
        }
        for piece in paid.into_iter().flatten().flatten() {
            announce(&*self.feed, &piece, self.kit.clock.now());
        }
        if let Ok(Opening { latest, skipped, is_enabled, is_resting }) = opened {
            if let Some(slot) = skipped.filter(|_| skipped != self.skipped) {
                tracing::info!(
                    period = self.table.qualify(&slot.id()),
                    "colour period skipped, since the lost server may have opened it"
                );
            }
            let pause_changed = (was_paused, self.is_enabled) != (self.paused_by_staff, is_enabled);
            (self.skipped, self.is_enabled, self.is_resting, self.stale) =
                (skipped, is_enabled, is_resting, false);
            latest.into_iter().for_each(|period| self.adopt(period, pause_changed));
        }
    }

    fn adopt(&mut self, period: Arc<Period>, pause_changed: bool) {
        let is_news =
            self.period.as_ref() != Some(&period) || pause_changed && period.status == Status::Active;
        // A completion is announced by whoever paid the last piece.
        if is_news && period.status != Status::Completed {
            self.feed.period_changed(&self.shown(self.snapshot(period.clone(), self.kit.clock.now())));
        }
        self.period = Some(period);
    }

    /// The period at this moment, however late the timer is.
    async fn current(&mut self) -> Option<Snapshot> {
        let mut now = self.kit.clock.now();
        let stays_off = self.is_resting && !self.is_enabled && !self.stale && self.period.is_some();
        if !self.failing && !stays_off && self.due_at(now) <= now {
            self.turn_over(now, true).await;
            now = self.kit.clock.now();
        }
        Some(self.snapshot(self.period.clone()?, now))
    }

    fn snapshot(&self, period: Arc<Period>, now: Timestamp) -> Snapshot {
        // The decimals differ if the period opened before its currency was set up with unusual ones.
        let catalog = self.kit.currencies.current();
        let in_play = catalog.enabled(self.game.currency).ok().map(|terms| terms.denomination);
        let lacks_limits =
            period.denomination.is_some_and(|only| period.limits.is_none() || in_play != Some(only));
        let paused = lacks_limits || self.skipped.is_some() || !self.is_enabled;
        Snapshot { period, now, paused, is_enabled: self.is_enabled }
    }

    fn shown(&self, snapshot: Snapshot) -> Snapshot {
        Snapshot { paused: snapshot.paused || self.paused_by_staff, ..snapshot }
    }

    fn admit(&self, request: &BetRequest, current: Option<Snapshot>) -> Result<Snapshot, BetError> {
        let (currency, catalog) = (request.account.currency, self.kit.currencies.current());
        if self.table.is_classic() && currency != self.game.currency {
            return Err(BetError::WrongCurrency(self.game.currency));
        } else if !self.is_enabled {
            return Err(BetError::SwitchedOff);
        }
        let current = current.ok_or(BetError::Closed)?;
        if !request.is_for(&current.period) {
            return Err(BetError::OtherPeriod(current.period.period_id.clone()));
        }
        if current.status() != Status::Active {
            return Err(BetError::Closed);
        }
        let terms = catalog.enabled(currency)?;
        let limits =
            current.period.limits_in(terms).filter(|_| !current.paused).ok_or(BetError::Paused(currency))?;
        terms.denomination.check_limits(request.amount, limits.min, limits.max)?;
        Ok(current)
    }

    async fn place(&mut self, request: BetRequest) -> Pending<Bet, BetError> {
        let current = self.current().await;
        let wallet = &self.kit.wallet;
        match self.admit(&request, current) {
            Ok(Snapshot { period, now, .. }) => {
                let placement =
                    Placement { request, period, placed_at: now, catalog: self.kit.currencies.current() };
                wallet.stake(placement.stake(), placement)
            }
            // Asked through the writer's queue, since the first attempt may still be waiting in it.
            Err(refusal) if request.idempotency_key.is_some() => {
                let table = self.table.clone();
                wallet.request(move |tx| request.first_answer(tx, &table)?.ok_or(refusal))
            }
            Err(refusal) => Pending::refused(refusal),
        }
    }

    fn due_at(&self, now: Timestamp) -> Timestamp {
        let Some(period) = self.period.as_ref().filter(|_| !self.stale) else { return AT_ONCE };
        match self.skipped.unwrap_or(period.slot) {
            slot if slot.is_far_off(now) => AT_ONCE,
            slot if period.status == Status::Active => slot.betting_end(),
            slot => slot.end(),
        }
    }
}

impl Behavior for ClockActor {
    const KIND: &'static str = "color_clock";
    const CAPACITY: usize = 8192;

    type Message = Message;

    async fn handle(&mut self, message: Message) {
        match message {
            Message::Bet(request, reply) => _ = reply.send(self.place(request).await),
            Message::Look(look) => {
                if let Some(snapshot) = self.current().await {
                    look(&self.shown(snapshot));
                }
            }
            Message::Reload => self.stale = true,
        }
    }

    fn deadline(&self) -> Option<Timestamp> {
        (self.stale || self.failing || !self.is_resting).then(|| self.due_at(self.kit.clock.now()))
    }

    async fn on_deadline(&mut self) {
        let is_waiting = self.table.is_classic() || self.feed.has_listeners(&self.table);
        self.turn_over(self.kit.clock.now(), is_waiting).await;
    }

    fn rebuild(&mut self) {
        (self.period, self.stale, self.failing) = (None, true, false);
    }

    fn describe(&self) -> serde_json::Value {
        let period = self.period.as_ref();
        json!({
            "table": self.table.as_str(),
            "periodId": period.map(|period| &period.period_id),
            "status": period.map(|period| period.status.name()),
            "currency": period.and_then(|period| Some(period.denomination?.currency)),
            "drawMode": period.map(|period| period.draw_mode.name()),
            "hashedServerSeed": period.map(|period| &period.commitment),
            "failing": self.failing,
        })
    }
}

impl Drop for ClockActor {
    fn drop(&mut self) {
        self.payer.abort();
    }
}

/// Whenever it is woken, pays one piece after another until nothing is owed.
async fn keep_paying(
    kit: Kit,
    table: TableId,
    feed: Arc<dyn Feed>,
    due: Arc<Notify>,
    clock: WeakMailbox<ClockActor>,
) {
    let tell = |piece: Piece| {
        // A voided period can complete while it is still the current one.
        if piece.period.outcome.as_ref().is_some_and(|outcome| outcome.winner.is_none())
            && let Some(clock) = clock.upgrade()
        {
            clock.notify(Message::Reload);
        }
        announce(&*feed, &piece, kit.clock.now());
    };
    due.notified().await;
    loop {
        let mut last = Ok(None);
        for paid in settlement::queue_pieces(&kit.wallet, &table) {
            last = paid.await.map(|piece| piece.map(tell));
        }
        if last.is_err() {
            let table = table.clone();
            let retried = kit.wallet.submit_until_committed(move |tx| settlement::pay_piece(tx, &table));
            retried.await.into_iter().for_each(tell);
        } else if last == Ok(None) {
            due.notified().await;
        }
    }
}

fn announce(feed: &dyn Feed, piece: &Piece, now: Timestamp) {
    piece.log();
    feed.bets_settled(&piece.bets);
    if piece.period.status == Status::Completed {
        feed.period_changed(&Snapshot { period: piece.period.clone(), now, paused: false, is_enabled: true });
    }
}
