//! One Socket.IO socket: who it is, its events on their way to the actor, and the acks and pushes that come back.
//!
//! The handlers implement socketioxide's traits by hand because those run inline. Its async handlers are
//! spawned, and could swap a `step` with the `payout` behind it.

use std::collections::BTreeMap;
use std::sync::Arc;

use actix_web::http::StatusCode;
use anyhow::Context;
use croupier_actors::games::mines::{
    Answer, Connection, Listener, Mines, MinesError, Push, Request, Responder,
};
use croupier_actors::kit::Writing;
use croupier_ledger::{AccountKey, Currencies, PlayerSession, SessionWatch};
use croupier_rules::money::{Currency, Denomination};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use socketioxide::adapter::LocalAdapter;
use socketioxide::extract::{AckSender, SocketRef, TryData};
use socketioxide::handler::{ConnectHandler, DisconnectHandler, FromMessageParts, MessageHandler, Value};
use socketioxide::socket::{DisconnectReason, Socket};
use socketioxide::{SendError, SocketError, SocketIo};

use super::incoming::{self, Command};
use super::outgoing::{
    self, BalanceChange, ErrorAck, GameConfig, GameSeeds, GameState, HistoryRow, MyData, Trouble,
};
use crate::access::{InSession, TokenError, Tokens};
use crate::kit::Bonus;
use crate::transport::limits::ROUND_BYTES;
use crate::transport::wire::{self, AsText};
use crate::transport::{ApiError, socket_io};

const MAX_FIRST_CALLS: usize = 3;

fn crashed() -> ApiError {
    ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, "The game failed and was restored from storage")
}

pub struct Running {
    pub mines: Mines,
    pub currencies: Currencies,
    pub tokens: Arc<Tokens>,
}

pub fn register(io: &SocketIo, game: Running) {
    let game = Arc::new(game);
    io.ns("/", OnConnect.with(move |socket, auth| authenticate(game.clone(), socket, auth)));
}

#[derive(Deserialize)]
struct Auth {
    token: Option<String>,
}

/// Reads that come in the connect packet, by their ack ids. They save a page a round trip.
#[derive(Deserialize)]
struct FirstCalls {
    calls: BTreeMap<u32, String>,
}

/// An error here reaches the client as `connect_error`. The handlers are set here too, since a client may send
/// its first event before the connect handler has run.
async fn authenticate(
    game: Arc<Running>,
    socket: SocketRef,
    TryData(auth): TryData<Auth>,
) -> anyhow::Result<()> {
    let transport = socket
        .req_parts()
        .extensions
        .get::<Arc<socket_io::Session>>()
        .context("the socket did not come through the bridge")?
        .clone();
    let from_auth = auth.ok().and_then(|auth| auth.token);
    // A client that refreshes one of the two for a reconnect may leave the other stale.
    let tokens = [&from_auth, &transport.query_token].into_iter().flatten();
    let verified = tokens.map(|token| game.tokens.verify(token)).reduce(|first, second| first.or(second));
    let InSession { account, session } = verified.unwrap_or(Err(TokenError::Missing))?;
    let denomination = game.currencies.current().denomination(account.currency)?;
    let cut = transport.cut.clone();
    let (_watch, attachment) = (session.watch(move || cut.cancel()), Mutex::new(Attachment::Unopened));
    let caller =
        Caller(Arc::new(Identity { game, transport, account, session, _watch, denomination, attachment }));
    socket.on_fallback(caller.clone());
    socket.on_disconnect(caller.clone());
    socket.extensions.insert(caller);
    Ok(())
}

#[derive(Clone)]
struct OnConnect;

impl ConnectHandler<LocalAdapter, ()> for OnConnect {
    fn call(&self, socket: Arc<Socket>, auth: Option<Value>) {
        if let Some(caller) = socket.extensions.get::<Caller>() {
            caller.with_connection(&socket, |_| {});
            let first = auth.and_then(|auth| serde_json::from_str::<FirstCalls>(auth.as_str()?).ok());
            let reads = first
                .into_iter()
                .flat_map(|first| first.calls)
                .filter(|(_, action)| action.starts_with("get-"));
            for (ack_id, action) in reads.take(MAX_FIRST_CALLS) {
                let event = serde_json::json!(["gameService", {"action": action}]).to_string();
                MessageHandler::call(
                    &caller,
                    socket.clone(),
                    Value::Str(event.into(), None),
                    Some(ack_id.into()),
                );
            }
        }
    }
}

#[derive(Clone)]
struct Caller(Arc<Identity>);

struct Identity {
    game: Arc<Running>,
    transport: Arc<socket_io::Session>,
    account: AccountKey,
    session: PlayerSession,
    _watch: SessionWatch,
    denomination: Denomination,
    attachment: Mutex<Attachment>,
}

/// With polling, the connect handler, the first event and the disconnect can come on different threads in any order.
enum Attachment {
    Unopened,
    Open(Connection),
    Closed,
}

impl Caller {
    fn with_connection(&self, socket: &Arc<Socket>, action: impl FnOnce(&Connection)) {
        let mut attachment = self.0.attachment.lock();
        if matches!(*attachment, Attachment::Unopened) {
            let client = Client { socket: socket.clone(), caller: self.0.clone() };
            let Identity { game, account, session, .. } = &*self.0;
            *attachment =
                Attachment::Open(game.mines.connect(*account, Some(session.clone()), Box::new(client)));
        }
        if let Attachment::Open(connection) = &*attachment {
            action(connection);
        }
    }
}

impl DisconnectHandler<LocalAdapter, ()> for Caller {
    fn call_with_defer(&self, socket: Arc<Socket>, _: DisconnectReason, defer: fn(Arc<Socket>)) {
        *self.0.attachment.lock() = Attachment::Closed;
        defer(socket);
    }
}

impl MessageHandler<LocalAdapter, ()> for Caller {
    fn call(&self, socket: Arc<Socket>, mut event: Value, ack_id: Option<i64>) {
        let command = incoming::read(event.as_str().map_or("", |text| text.as_str()), self.0.denomination);
        let is_free_play = self.0.account.currency == Currency::DEMO
            && matches!(command, Ok(Command::ForActor(Request::Play(_))));
        let command = command.and_then(|command| {
            if is_free_play {
                self.0.transport.allowance.may_store(Writing::Beginning)?;
            }
            Ok(command)
        });
        let (request, own_answer) = match command {
            Ok(Command::ForActor(request)) => (request, None),
            Ok(Command::Config) => (Request::Nothing, Some(OwnAnswer::Config)),
            Ok(Command::Rates) => (Request::Nothing, Some(OwnAnswer::Rates)),
            Ok(Command::UnknownEvent(message)) => (Request::Nothing, Some(OwnAnswer::UnknownEvent(message))),
            Err(error) => (Request::Nothing, Some(OwnAnswer::Refusal(error))),
        };
        let Ok(ack) = AckSender::from_message_parts(&socket, &mut event, &ack_id);
        let client = Client { socket: socket.clone(), caller: self.0.clone() };
        let reply = Reply { client, ack: ack_id.map(|_| ack), own_answer, is_free_play, answered: false };
        self.with_connection(&socket, |connection| connection.send(request, Box::new(reply)));
    }
}

/// Handed a structure, socketioxide allocates for every amount in it and for every doubling of its buffer.
fn json(body: &impl Serialize) -> Box<RawValue> {
    to_raw_value(body).expect("a wire type is JSON")
}

/// The sending side of a socket.
struct Client {
    socket: Arc<Socket>,
    caller: Arc<Identity>,
}

impl Client {
    fn emit(&self, event: &str, body: &impl Serialize) {
        self.check(self.socket.emit(event, &json(body)));
    }

    /// A client that has missed a message must not play on as if it had not.
    fn check(&self, sent: Result<(), SendError>) {
        if !matches!(sent, Ok(()) | Err(SendError::Socket(SocketError::Closed))) {
            self.close();
        }
    }

    fn config(&self) -> Option<GameConfig> {
        self.caller.game.currencies.current().terms.get(&self.caller.account.currency).map(GameConfig::from)
    }
}

impl Listener for Client {
    fn push(&self, push: Push<'_>) {
        let denomination = self.caller.denomination;
        match push {
            Push::Balance(amount) => {
                self.emit(
                    "onBalanceChange",
                    &BalanceChange {
                        currency: denomination.currency,
                        balance: AsText::money(denomination, amount),
                    },
                );
            }
            Push::Terms => {
                self.emit("betsConfig", &self.config());
                self.emit("betsRanges", &outgoing::bet_ranges(&self.caller.game.currencies.current()));
            }
            Push::Player(player) => self.emit("myData", &MyData::from(player)),
            Push::Round(stored) => self.emit("onGameState", &GameState::new(stored, denomination)),
            Push::Bonus(grant, status) => {
                self.emit("onBonusChange", &Bonus::new(grant, status, denomination))
            }
            Push::Crashed => self.emit("onCrashed", &Trouble::new(&crashed())),
        }
    }

    fn close(&self) {
        self.caller.transport.cut.cancel();
    }
}

/// What the edge can say without the actor. It still waits its turn, so that acks keep the order of the calls.
enum OwnAnswer {
    Config,
    Rates,
    UnknownEvent(String),
    Refusal(ApiError),
}

struct Reply {
    client: Client,
    ack: Option<AckSender>,
    own_answer: Option<OwnAnswer>,
    /// The round that it begins counts against its address.
    is_free_play: bool,
    answered: bool,
}

impl Reply {
    fn acknowledge(&mut self, body: &impl Serialize) {
        if let Some(ack) = self.ack.take() {
            self.client.check(ack.send(&json(body)));
        }
    }

    fn refuse(&mut self, error: &ApiError) {
        match self.ack {
            Some(_) => self.acknowledge(&ErrorAck::new(error)),
            None => self.client.emit("exception", &Trouble::new(error)),
        }
    }
}

impl Responder for Reply {
    fn respond(mut self: Box<Self>, answer: Result<Answer<'_>, MinesError>) {
        let denomination = self.client.caller.denomination;
        if self.is_free_play && matches!(answer, Ok(Answer::Round(_))) {
            self.client.caller.transport.allowance.stored(Writing::Beginning, ROUND_BYTES);
        }
        match (answer, self.own_answer.take()) {
            (Err(error), _) => self.refuse(&error.into()),
            (Ok(Answer::Round(stored)), _) => self.acknowledge(&GameState::new(stored, denomination)),
            (Ok(Answer::Seeds(next)), _) => self.acknowledge(&GameSeeds::from(next)),
            (Ok(Answer::Player(player)), _) => self.acknowledge(&MyData::from(player)),
            (Ok(Answer::History(rows)), _) => self
                .acknowledge(&rows.iter().map(|row| HistoryRow::new(row, denomination)).collect::<Vec<_>>()),
            (Ok(Answer::Nothing), Some(OwnAnswer::Config)) => self.acknowledge(&self.client.config()),
            (Ok(Answer::Nothing), Some(OwnAnswer::Rates)) => {
                self.acknowledge(&wire::rates(&self.client.caller.game.currencies.current()));
            }
            (Ok(Answer::Nothing), Some(OwnAnswer::UnknownEvent(message))) => {
                let error = ApiError::bad_request(message);
                self.acknowledge(&ErrorAck::new(&error));
                self.client.emit("exception", &Trouble::new(&error));
            }
            (Ok(Answer::Nothing), Some(OwnAnswer::Refusal(error))) => self.refuse(&error),
            (Ok(Answer::Nothing), None) => return,
        }
        self.answered = true;
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if !self.answered {
            self.refuse(&crashed());
        }
    }
}
