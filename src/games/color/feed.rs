//! The live feed at `/ws/color`. It only speaks: bets go by HTTP.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use actix_web::web::{Data, Payload, Query};
use actix_web::{HttpRequest, HttpResponse, get};
use bytestring::ByteString;
use croupier_actors::games::color::{Bet, Feed, Snapshot, Status, TableId};
use croupier_ledger::{Currencies, PlayerId};
use croupier_rules::money::Currency;
use parking_lot::Mutex;
use serde::Serialize;

use super::views::{BetView, PeriodView};
use super::{Running, TableQuery};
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
    fn period(snapshot: &Snapshot, currencies: &Currencies, currency: Currency) -> Self {
        let period = PeriodView::new(snapshot, &currencies.current(), currency);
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

/// Those who are sent the same periods.
type Audience = (TableId, Currency);

/// The player, if signed in, and the socket's number. A player's sockets thus lie side by side.
type ListenerKey = (Option<i64>, u64);

/// Every open socket of the feed.
pub struct Listeners {
    audiences: Mutex<BTreeMap<Audience, BTreeMap<ListenerKey, Outbox>>>,
    connections: AtomicU64,
    currencies: Currencies,
}

impl Listeners {
    pub fn new(currencies: Currencies) -> Self {
        Listeners { audiences: Mutex::default(), connections: AtomicU64::new(0), currencies }
    }
}

/// `classic` looks the same in every currency.
fn audience(table: &TableId, currency: Currency) -> Audience {
    (table.clone(), if table.is_classic() { Currency::DEMO } else { currency })
}

impl Feed for Listeners {
    fn period_changed(&self, snapshot: &Snapshot) {
        for ((_, currency), outboxes) in
            self.audiences.lock().iter().filter(|((table, _), _)| *table == snapshot.period.table)
        {
            ToListener::period(snapshot, &self.currencies, *currency).send_to(outboxes.values());
        }
    }

    fn bets_settled(&self, bets: &[Bet]) {
        let audiences = self.audiences.lock();
        for bet in bets {
            let Some(outboxes) = audiences.get(&audience(&bet.period.table, bet.denomination.currency))
            else {
                continue;
            };
            let PlayerId(player) = bet.player;
            let mut owners = outboxes.range((Some(player), 0)..=(Some(player), u64::MAX)).peekable();
            if owners.peek().is_some() {
                ToListener::BetSettled { bet: BetView::listed(bet) }
                    .send_to(owners.map(|(_, outbox)| outbox));
            }
        }
    }

    fn has_listeners(&self, table: &TableId) -> bool {
        self.audiences.lock().iter().any(|((watched, _), outboxes)| watched == table && !outboxes.is_empty())
    }
}

/// A socket's entry among the listeners, taken out when dropped.
struct Subscription {
    listeners: Arc<Listeners>,
    audience: Audience,
    key: ListenerKey,
}

impl Subscription {
    fn new(listeners: Arc<Listeners>, audience: Audience, player: Option<PlayerId>, outbox: Outbox) -> Self {
        let key = (player.map(|player| player.0), listeners.connections.fetch_add(1, Relaxed));
        listeners.audiences.lock().entry(audience.clone()).or_default().insert(key, outbox);
        Subscription { listeners, audience, key }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if let Some(outboxes) = self.listeners.audiences.lock().get_mut(&self.audience) {
            outboxes.remove(&self.key);
        }
    }
}

/// Sends the current period and then the balance, and stays subscribed for as long as the socket is open.
#[get("/ws/color")]
pub async fn connect(
    game: Data<Running>,
    handshake: Query<Handshake>,
    query: Query<TableQuery>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, ApiError> {
    let caller = feed::caller(&request, &handshake)?;
    let (account, session) = caller.map(|caller| (caller.account, caller.session)).unzip();
    let (table, currency) = (game.table(query.table.as_deref()).await?, game.shown_in(&query, account)?);
    let balances = BalanceFeed::of(&request);
    feed::accept(&request, payload, session, async move |outbox| {
        let (listeners, own) = (game.listeners.clone(), outbox.clone());
        let subscribe = move |current: &Snapshot| {
            ToListener::period(current, &listeners.currencies, currency).send_to([&own]);
            let player = account.map(|account| account.player);
            Subscription::new(listeners, audience(&current.period.table, currency), player, own)
        };
        let _subscription = table.with_current(subscribe).await?;
        let Some(account) = account else { return std::future::pending().await };
        balances.send(account, outbox).await
    })
}
