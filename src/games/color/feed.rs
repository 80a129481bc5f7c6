//! The live feed at `/ws/color`. It only speaks: bets go by HTTP.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use actix_web::web::{Data, Payload, Query};
use actix_web::{HttpRequest, HttpResponse, get};
use bytestring::ByteString;
use croupier_actors::games::color::{Bet, Feed, Snapshot, Status};
use croupier_ledger::{AccountKey, PlayerId, WalletError};
use parking_lot::Mutex;
use serde::Serialize;

use super::Running;
use super::views::{BetView, PeriodView};
use crate::kit::BalanceFeed;
use crate::kit::feed::{self, Handshake};
use crate::transport::ApiError;
use crate::transport::websocket::Outbox;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
enum ToListener {
    PeriodStarted { period: PeriodView },
    BettingClosed { period: PeriodView },
    PeriodCompleted { period: PeriodView },
    BetSettled { bet: BetView },
}

impl ToListener {
    fn period(snapshot: &Snapshot) -> Self {
        let period = PeriodView::new(snapshot);
        match snapshot.status() {
            Status::Active => ToListener::PeriodStarted { period },
            Status::BettingClosed => ToListener::BettingClosed { period },
            Status::Completed => ToListener::PeriodCompleted { period },
        }
    }

    fn send_to<'a>(&self, outboxes: impl IntoIterator<Item = &'a Outbox>) {
        match serde_json::to_string(self).map(ByteString::from) {
            Ok(text) => outboxes.into_iter().for_each(|outbox| _ = outbox.send(text.clone())),
            Err(cause) => tracing::error!(%cause, "a message of the colour feed cannot be written"),
        }
    }
}

/// The player, if signed in, and the socket's number. A player's sockets thus lie side by side.
type ListenerKey = (Option<i64>, u64);

/// Every open socket of the feed.
#[derive(Default)]
pub struct Listeners {
    outboxes: Mutex<BTreeMap<ListenerKey, Outbox>>,
    connections: AtomicU64,
}

impl Feed for Listeners {
    fn period_changed(&self, snapshot: &Snapshot) {
        ToListener::period(snapshot).send_to(self.outboxes.lock().values());
    }

    fn bets_settled(&self, bets: &[Bet]) {
        let outboxes = self.outboxes.lock();
        for bet in bets {
            let PlayerId(player) = bet.player;
            let mut owners = outboxes.range((Some(player), 0)..=(Some(player), u64::MAX)).peekable();
            if owners.peek().is_some() {
                ToListener::BetSettled { bet: BetView::listed(bet) }
                    .send_to(owners.map(|(_, outbox)| outbox));
            }
        }
    }
}

/// A socket's entry among the listeners, taken out when dropped.
struct Subscription {
    listeners: Arc<Listeners>,
    key: ListenerKey,
}

impl Subscription {
    fn new(listeners: Arc<Listeners>, player: Option<PlayerId>, outbox: Outbox) -> Self {
        let key = (player.map(|player| player.0), listeners.connections.fetch_add(1, Relaxed));
        listeners.outboxes.lock().insert(key, outbox);
        Subscription { listeners, key }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.listeners.outboxes.lock().remove(&self.key);
    }
}

#[get("/ws/color")]
pub async fn connect(
    game: Data<Running>,
    balances: BalanceFeed,
    handshake: Query<Handshake>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, ApiError> {
    let caller = feed::caller(&request, &handshake)?;
    let (account, session) = caller.map(|caller| (caller.account, caller.session)).unzip();
    feed::accept(&request, payload, session, async move |outbox| {
        serve(&game, balances, account, outbox).await
    })
}

/// Sends the current period and then the balance, and stays subscribed for as long as the socket is open.
async fn serve(
    game: &Running,
    balances: BalanceFeed,
    account: Option<AccountKey>,
    outbox: &Outbox,
) -> Result<(), WalletError> {
    let (listeners, own) = (game.listeners.clone(), outbox.clone());
    let subscribe = move |current: &Snapshot| {
        ToListener::period(current).send_to([&own]);
        Subscription::new(listeners, account.map(|account| account.player), own)
    };
    let _subscription = game.table.with_current(subscribe).await?;
    let Some(account) = account else { return std::future::pending().await };
    balances.send(account, outbox).await
}
