//! The live feed at `/ws/color`. It only speaks: bets go by HTTP.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use actix_web::http::header::{HeaderValue, SEC_WEBSOCKET_PROTOCOL};
use actix_web::web::{Data, Payload, Query};
use actix_web::{HttpRequest, HttpResponse, get};
use bytestring::ByteString;
use croupier_actors::color::{Bet, Feed, Snapshot, Status};
use croupier_actors::players::PlayerId;
use croupier_actors::wallet::{AccountKey, WalletError};
use croupier_rules::money::Currency;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use tokio::task::JoinHandle;

use super::views::{BetView, PeriodView};
use crate::app::App;
use crate::web::ApiError;
use crate::web::websocket::{self, CloseCode, Outbox, Peer};
use crate::web::wire::AsText;

const BEARER: &str = "bearer";

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
enum ToListener {
    PeriodStarted { period: PeriodView },
    BettingClosed { period: PeriodView },
    PeriodCompleted { period: PeriodView },
    BetSettled { bet: BetView },
    Balance { currency: Currency, balance: AsText },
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

struct Listener(JoinHandle<()>);

impl Peer for Listener {
    fn received(&mut self, _: &str) {}
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(Deserialize)]
struct Handshake {
    token: Option<String>,
}

#[get("/ws/color")]
pub async fn connect(
    app: Data<App>,
    handshake: Query<Handshake>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, ApiError> {
    let offered = token_among_protocols(&request);
    let token = offered.or(handshake.token.as_deref()).filter(|token| !token.is_empty());
    let caller = token.map(|token| app.tokens.verify(token)).transpose()?;
    let mut response = websocket::accept(&app.clone(), &request, payload, |outbox| {
        Listener(actix::spawn(async move {
            let own = outbox.clone();
            let _watch =
                caller.as_ref().map(|caller| caller.session.watch(move || own.close(CloseCode::Policy)));
            if serve(&app, caller.map(|caller| caller.account), &outbox).await.is_err() {
                outbox.close(CloseCode::Again);
            }
        }))
    })?;
    if offered.is_some() {
        response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(BEARER));
    }
    Ok(response)
}

/// A browser can set no other header of a WebSocket, and an address ends up in logs.
fn token_among_protocols(request: &HttpRequest) -> Option<&str> {
    let (first, token) = request.headers().get(SEC_WEBSOCKET_PROTOCOL)?.to_str().ok()?.split_once(',')?;
    (first.trim() == BEARER).then_some(token.trim())
}

/// Sends the current period and then the balance, and stays subscribed for as long as the socket is open.
async fn serve(app: &App, account: Option<AccountKey>, outbox: &Outbox) -> Result<(), WalletError> {
    let (listeners, own) = (app.color_listeners.clone(), outbox.clone());
    let subscribe = move |current: &Snapshot| {
        ToListener::period(current).send_to([&own]);
        Subscription::new(listeners, account.map(|account| account.player), own)
    };
    let _subscription = app.color.with_current(subscribe).await?;
    let Some(account) = account else { return std::future::pending().await };

    let denomination = app.services.currencies.current().denomination(account.currency)?;
    let changed = Arc::new(Notify::new());
    let bell = changed.clone();
    let watch = app.services.wallet.watch(account, move || bell.notify_one());
    let mut shown = app.services.wallet.balance(account).await?;
    loop {
        let balance = AsText::money(denomination, shown.amount);
        ToListener::Balance { currency: account.currency, balance }.send_to([outbox]);
        while watch.latest().version <= shown.version {
            changed.notified().await;
        }
        shown = watch.latest();
    }
}
