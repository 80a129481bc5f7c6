//! The clock actor. It holds the current period, admits bets by its own reading of the clock without waiting for
//! their money, and turns periods over. Long settlements run beside it, so the next period opens on time.

use std::sync::Arc;

use croupier_ledger::runtime::{Behavior, WeakMailbox};
use croupier_ledger::{Kit, Pending};
use croupier_rules::color::Slot;
use croupier_rules::time::Timestamp;
use serde_json::json;
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;

use super::bets::Placement;
use super::settlement::{self, Piece};
use super::{Bet, BetError, BetRequest, ColorGame, Feed, Period, Snapshot, Status, turnover};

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
    feed: Arc<dyn Feed>,
    period: Option<Arc<Period>>,
    /// The slot that is going by without a period, after a restore.
    skipped: Option<Slot>,
    stale: bool,
    /// Only for showing: it is the wallet's gate that refuses the bets.
    paused_by_staff: bool,
    /// After a failed turnover only the timer tries again, so that requests do not queue behind the attempts.
    failing: bool,
    payments_due: Arc<Notify>,
    payer: JoinHandle<()>,
}

impl ClockActor {
    pub fn new(kit: Kit, game: ColorGame, feed: Arc<dyn Feed>, own: WeakMailbox<Self>) -> Self {
        let payments_due = Arc::new(Notify::new());
        let payer = actix::spawn(keep_paying(kit.clone(), feed.clone(), payments_due.clone(), own));
        ClockActor {
            kit,
            game,
            feed,
            period: None,
            skipped: None,
            stale: true,
            paused_by_staff: false,
            failing: false,
            payments_due,
            payer,
        }
    }

    /// Brings storage up to `now`, and adopts what is stored. The jobs queue behind every bet admitted so far.
    async fn turn_over(&mut self, now: Timestamp) {
        let (wallet, game, seeds) = (&self.kit.wallet, self.game, self.kit.seeds.clone());
        let closing = wallet.submit(move |tx| turnover::close_due(tx, now));
        // One piece is all of most periods, whose result is thus announced before the next one opens.
        let paying = wallet.submit(settlement::pay_piece);
        let opening = wallet.submit(move |tx| turnover::open_due(tx, game, &*seeds, now));
        let pauses = wallet.submit(|tx| tx.is_paused());
        let (closed, paid, opened) = (closing.await, paying.await, opening.await);
        let was_paused = self.paused_by_staff;
        self.paused_by_staff = pauses.await.unwrap_or(was_paused);

        self.failing = closed.is_err() || opened.is_err();
        if !paid.as_ref().is_ok_and(|piece| piece.as_ref().is_none_or(|piece| piece.is_all_owed)) {
            self.payments_due.notify_one();
        }
        if let Ok(Some(period)) = closed {
            self.adopt(period, false);
        }
        if let Ok(Some(piece)) = paid {
            announce(&*self.feed, &piece, self.kit.clock.now());
        }
        if let Ok((period, skipped)) = opened {
            if let Some(slot) = skipped.filter(|_| skipped != self.skipped) {
                tracing::info!(
                    period = slot.id(),
                    "colour period skipped, since the lost server may have opened it"
                );
            }
            self.skipped = skipped;
            self.adopt(period, was_paused != self.paused_by_staff);
            self.stale = false;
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
        if !self.failing && self.due_at(now) <= now {
            self.turn_over(now).await;
            now = self.kit.clock.now();
        }
        Some(self.snapshot(self.period.clone()?, now))
    }

    fn snapshot(&self, period: Arc<Period>, now: Timestamp) -> Snapshot {
        // The decimals differ if the period opened before its currency was set up with unusual ones.
        let catalog = self.kit.currencies.current();
        let in_play = catalog.enabled(self.game.currency).ok().map(|terms| terms.denomination);
        let paused =
            period.limits.is_none() || in_play != Some(period.denomination) || self.skipped.is_some();
        Snapshot { period, now, paused }
    }

    fn shown(&self, snapshot: Snapshot) -> Snapshot {
        Snapshot { paused: snapshot.paused || self.paused_by_staff, ..snapshot }
    }

    fn admit(&self, request: &BetRequest, current: Option<Snapshot>) -> Result<Snapshot, BetError> {
        let currency = self.game.currency;
        if request.account.currency != currency {
            return Err(BetError::WrongCurrency(currency));
        }
        let current = current.ok_or(BetError::Closed)?;
        if !request.is_for(&current.period) {
            return Err(BetError::OtherPeriod(current.period.period_id.clone()));
        }
        if current.status() != Status::Active {
            return Err(BetError::Closed);
        }
        let Some(limits) = current.period.limits.filter(|_| !current.paused) else {
            self.kit.currencies.current().enabled(currency)?;
            return Err(BetError::Paused(currency));
        };
        current.period.denomination.check_limits(request.amount, limits.min, limits.max)?;
        Ok(current)
    }

    async fn place(&mut self, request: BetRequest) -> Pending<Bet, BetError> {
        let current = self.current().await;
        let wallet = &self.kit.wallet;
        match self.admit(&request, current) {
            Ok(Snapshot { period, now, .. }) => {
                let placement = Placement { request, period, placed_at: now };
                wallet.stake(placement.stake(), placement)
            }
            // Asked through the writer's queue, since the first attempt may still be waiting in it.
            Err(refusal) if request.idempotency_key.is_some() => {
                wallet.request(move |tx| request.first_answer(tx)?.ok_or(refusal))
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
        Some(self.due_at(self.kit.clock.now()))
    }

    async fn on_deadline(&mut self) {
        self.turn_over(self.kit.clock.now()).await;
    }

    fn rebuild(&mut self) {
        (self.period, self.stale, self.failing) = (None, true, false);
    }

    fn describe(&self) -> serde_json::Value {
        let period = self.period.as_ref();
        json!({
            "periodId": period.map(|period| &period.period_id),
            "status": period.map(|period| period.status.name()),
            "currency": period.map(|period| period.denomination.currency),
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
async fn keep_paying(kit: Kit, feed: Arc<dyn Feed>, due: Arc<Notify>, clock: WeakMailbox<ClockActor>) {
    due.notified().await;
    loop {
        match kit.wallet.submit_until_committed(settlement::pay_piece).await {
            None => due.notified().await,
            Some(piece) => {
                // A voided period can complete while it is still the current one.
                if piece.period.outcome.as_ref().is_some_and(|outcome| outcome.winner.is_none())
                    && let Some(clock) = clock.upgrade()
                {
                    clock.notify(Message::Reload);
                }
                announce(&*feed, &piece, kit.clock.now());
            }
        }
    }
}

fn announce(feed: &dyn Feed, piece: &Piece, now: Timestamp) {
    piece.log();
    feed.bets_settled(&piece.bets);
    if piece.period.status == Status::Completed {
        feed.period_changed(&Snapshot { period: piece.period.clone(), now, paused: false });
    }
}
