//! One Socket.IO socket: who it is, its events on their way to the actor, and the acks and pushes that come back.

use std::collections::BTreeMap;
use std::sync::Arc;

use actix_web::http::StatusCode;
use croupier_actors::games::mines::{
    Answer, Connection, Listener, Mines, MinesError, Push, Request, Responder,
};
use croupier_actors::kit::Writing;
use croupier_ledger::{Currencies, SessionWatch};
use croupier_rules::money::{Currency, Denomination};
use serde::{Deserialize, Serialize};

use super::incoming::{self, Command};
use super::outgoing::{self, ErrorAck, GameConfig, GameSeeds, GameState, HistoryRow, MyData, Trouble};
use crate::access::{InSession, TokenError, Tokens};
use crate::kit::Bonus;
use crate::transport::ApiError;
use crate::transport::limits::ROUND_BYTES;
use crate::transport::socket_io::{Events, Namespace, Socket};
use crate::transport::wire::{self, AccountBalance};

const MAX_FIRST_CALLS: usize = 3;

fn crashed() -> ApiError {
    ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, "The game failed and was restored from storage")
}

pub struct Running {
    pub mines: Mines,
    pub currencies: Currencies,
    pub tokens: Arc<Tokens>,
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

impl Namespace for Running {
    fn connect(self: Arc<Self>, socket: &Arc<Socket>, auth: &str) -> anyhow::Result<Box<dyn Events>> {
        let from_auth = serde_json::from_str::<Auth>(auth).ok().and_then(|auth| auth.token);
        // A client that refreshes one of the two for a reconnect may leave the other stale.
        let tokens = [&from_auth, &socket.query_token].into_iter().flatten();
        let verified = tokens.map(|token| self.tokens.verify(token)).reduce(|first, second| first.or(second));
        let InSession { account, session } =
            verified.unwrap_or(Err(TokenError::Missing))?.coming_from(socket.country.parse().ok());
        let denomination = self.currencies.current().denomination(account.currency)?;
        let cut = socket.cut.clone();
        let _watch = session.watch(move || cut.cancel());
        socket.accept();
        let client = Client(Arc::new(Identity { game: self.clone(), socket: socket.clone(), denomination }));
        let connection = self.mines.connect(account, Some(session), Box::new(client.clone()));
        let caller = Caller { client, connection, _watch };
        let first_calls = serde_json::from_str::<FirstCalls>(auth).into_iter().flat_map(|first| first.calls);
        for (ack_id, action) in
            first_calls.filter(|(_, action)| action.starts_with("get-")).take(MAX_FIRST_CALLS)
        {
            let event = serde_json::json!(["gameService", {"action": action}]).to_string();
            caller.received(Ok(&event), Some(ack_id.into()));
        }
        Ok(Box::new(caller))
    }
}

/// The receiving side of a socket.
struct Caller {
    client: Client,
    connection: Connection,
    _watch: SessionWatch,
}

impl Events for Caller {
    fn received(&self, event: Result<&str, ApiError>, ack_id: Option<u64>) {
        let Identity { socket, denomination, .. } = &*self.client.0;
        let command = event.and_then(|event| incoming::read(event, *denomination));
        let is_free_play = denomination.currency == Currency::DEMO
            && matches!(command, Ok(Command::ForActor(Request::Play(_))));
        let command = command.and_then(|command| {
            if is_free_play {
                socket.allowance.may_store(Writing::Beginning)?;
            }
            Ok(command)
        });
        let (request, for_edge) = match command {
            Ok(Command::ForActor(request)) => (request, None),
            other => (Request::Nothing, Some(other)),
        };
        let reply = Reply { client: self.client.clone(), ack_id, for_edge, is_free_play, answered: false };
        self.connection.send(request, Box::new(reply));
    }
}

/// The sending side of a socket.
#[derive(Clone)]
struct Client(Arc<Identity>);

struct Identity {
    game: Arc<Running>,
    socket: Arc<Socket>,
    denomination: Denomination,
}

impl Client {
    fn emit(&self, event: &'static str, body: &impl Serialize) {
        self.0.socket.emit(event, body);
    }

    fn config(&self) -> Option<GameConfig> {
        self.0.game.currencies.current().terms.get(&self.0.denomination.currency).map(GameConfig::from)
    }
}

impl Listener for Client {
    fn push(&self, push: Push<'_>) {
        let denomination = self.0.denomination;
        match push {
            Push::Balance(amount) => self.emit("onBalanceChange", &AccountBalance::new(denomination, amount)),
            Push::Terms => {
                self.emit("betsConfig", &self.config());
                self.emit("betsRanges", &outgoing::bet_ranges(&self.0.game.currencies.current()));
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
        self.0.socket.cut.cancel();
    }
}

struct Reply {
    client: Client,
    ack_id: Option<u64>,
    /// What the edge can answer without the actor. It still waits its turn, so that acks keep the order of the calls.
    for_edge: Option<Result<Command, ApiError>>,
    /// The round that it begins counts against its address.
    is_free_play: bool,
    answered: bool,
}

impl Reply {
    fn acknowledge(&self, body: &impl Serialize) {
        if let Some(id) = self.ack_id {
            self.client.0.socket.ack(id, body);
        }
    }

    fn refuse(&self, error: &ApiError) {
        match self.ack_id {
            Some(_) => self.acknowledge(&ErrorAck::new(error)),
            None => self.client.emit("exception", &Trouble::new(error)),
        }
    }
}

impl Responder for Reply {
    fn respond(mut self: Box<Self>, answer: Result<Answer<'_>, MinesError>) {
        let denomination = self.client.0.denomination;
        if self.is_free_play && matches!(answer, Ok(Answer::Round(_))) {
            self.client.0.socket.allowance.stored(Writing::Beginning, ROUND_BYTES);
        }
        match (answer, self.for_edge.take()) {
            (Err(error), _) => self.refuse(&error.into()),
            (Ok(Answer::Round(stored)), _) => self.acknowledge(&GameState::new(stored, denomination)),
            (Ok(Answer::Seeds(next)), _) => self.acknowledge(&GameSeeds::from(next)),
            (Ok(Answer::Player(player)), _) => self.acknowledge(&MyData::from(player)),
            (Ok(Answer::History(rows)), _) => self
                .acknowledge(&rows.iter().map(|row| HistoryRow::new(row, denomination)).collect::<Vec<_>>()),
            (Ok(Answer::Nothing), Some(Ok(Command::Config))) => self.acknowledge(&self.client.config()),
            (Ok(Answer::Nothing), Some(Ok(Command::Rates))) => {
                self.acknowledge(&wire::rates(&self.client.0.game.currencies.current()));
            }
            (Ok(Answer::Nothing), Some(Ok(Command::UnknownEvent(message)))) => {
                let error = ApiError::bad_request(message);
                self.acknowledge(&ErrorAck::new(&error));
                self.client.emit("exception", &Trouble::new(&error));
            }
            (Ok(Answer::Nothing), Some(Err(error))) => self.refuse(&error),
            (Ok(Answer::Nothing), None | Some(Ok(Command::ForActor(_)))) => return,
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
