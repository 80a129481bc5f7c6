//! The actor of one table: it commits moves and announces them.

mod seating;
mod upkeep;

use std::sync::Arc;
use std::time::{Duration, Instant};

use croupier_ledger::runtime::{Behavior, Mailbox, Quota, WeakMailbox};
use croupier_ledger::{AccountKey, GameTx, WalletError};
use croupier_rules::monopoly::{Command, Entrant, Event, Move, PlayerId, Refusal, Square, Table};
use croupier_rules::time::Timestamp;
use tokio::sync::oneshot;

use super::client::Client;
use super::seats::{self, Seat};
use super::store::{self, TableId};
use super::{Action, Cost, GameCode, Notice, Offer, Shared, TableError};
use crate::kit::VoidOrder;
use seating::Applicant;

/// A turn begins before its commit, so one that takes longer than this has eaten into it.
const SLOW_COMMIT: Duration = Duration::from_secs(5);

pub(super) type Reply<T = ()> = oneshot::Sender<Result<T, TableError>>;

/// With the account whose token took it.
type NewSeat = (Seat, Option<AccountKey>);

pub(super) enum Message {
    Join {
        client: Client,
        entrant: Entrant,
        offer: Offer,
        reply: Reply,
    },
    /// The wallet's answer for the held seat with this token.
    BoughtIn {
        token_hash: Option<String>,
        outcome: Result<(), TableError>,
    },
    Rejoin {
        watch: bool,
        client: Client,
        token_hash: String,
        reply: Reply,
    },
    Act {
        client: Client,
        player: Option<String>,
        action: Action,
        reply: Reply,
    },
    /// The connection wants to move on to another table.
    Release {
        client: Client,
        reply: Reply,
    },
    Gone(Client),
    LookUp(Reply<Table>),
    Void(Box<VoidOrder>, Reply),
}

/// Sends a request and waits for its answer. A connection passes its own quota, so that nobody else can
/// crowd it out.
pub(super) async fn ask<T>(
    room: &Mailbox<Room>,
    quota: Option<&Quota>,
    message: impl FnOnce(Reply<T>) -> Message,
) -> Result<T, TableError> {
    let (reply, answer) = oneshot::channel();
    let queued = match quota {
        Some(quota) => room.request_from(quota, message(reply)),
        None => room.request(message(reply)),
    };
    queued.map_err(|_| WalletError::Busy)?;
    answer.await.unwrap_or(Err(TableError::Crashed))
}

/// What storage can give back.
enum State {
    Unloaded,
    Open(Box<OpenTable>),
    Ended,
}

struct OpenTable {
    table: Table,
    version: i64,
    seats: Vec<Seat>,
}

/// A connection that receives the table's events.
struct Attendee {
    player: PlayerId,
    client: Client,
}

pub(super) struct Room {
    shared: Arc<Shared>,
    own_mailbox: WeakMailbox<Room>,
    id: TableId,
    code: GameCode,
    state: State,
    attendees: Vec<Attendee>,
    /// The version that the attendees have been told of.
    announced: i64,
    /// Seats held for players whose buy-in is under way.
    holds: Vec<Applicant>,
    /// A buy-in may have been taken that will not become a seat.
    owes_refunds: bool,
    /// Storage failed a player who tried to move or come back, or kept them waiting. The timers must not count that.
    owes_time: bool,
    /// How many of the clock's lapses the timers have made up for.
    lapses_seen: usize,
    /// Somebody has asked for the first seat, so an empty table is no longer waiting for its creator.
    was_entered: bool,
    /// What counts the table for its creator. One that came back after a restart has none.
    place: Option<Box<dyn Send>>,
}

impl Behavior for Room {
    const KIND: &'static str = "monopoly_room";
    const CAPACITY: usize = 64;

    type Message = Message;

    async fn start(&mut self) {
        self.catch_up().await;
    }

    async fn handle(&mut self, message: Message) {
        match message {
            Message::Join { client, entrant, offer, reply } => {
                self.apply_for_seat(client, entrant, &offer, reply).await
            }
            Message::BoughtIn { token_hash, outcome } => self.bought_in(token_hash, outcome).await,
            Message::Rejoin { client, token_hash, watch, reply } => {
                _ = reply.send(self.rejoin(client, token_hash, watch).await)
            }
            Message::Act { client, player, action, reply } => {
                _ = reply.send(self.act(&client, player, action).await)
            }
            Message::Release { client, reply } => _ = reply.send(self.release(&client)),
            Message::Gone(client) => self.detach(&client),
            Message::LookUp(reply) => _ = reply.send(self.open().map(|open| open.table.clone())),
            Message::Void(order, reply) => _ = reply.send(Box::pin(self.void(*order)).await),
        }
        self.catch_up().await;
    }

    fn deadline(&self) -> Option<Timestamp> {
        if self.chore().is_some() { Some(Timestamp(0)) } else { self.timer().map(|(at, _)| at) }
    }

    async fn on_deadline(&mut self) {
        self.catch_up().await;
        self.run_timer().await;
    }

    fn rebuild(&mut self) {
        self.state = State::Unloaded;
        self.owes_refunds = true;
    }

    fn is_idle(&self) -> bool {
        matches!(self.state, State::Ended) && self.holds.is_empty() && !self.owes_refunds
    }

    fn describe(&self) -> serde_json::Value {
        self.description()
    }
}

impl Room {
    pub fn new(
        shared: Arc<Shared>,
        own_mailbox: WeakMailbox<Room>,
        id: TableId,
        code: GameCode,
        place: Option<Box<dyn Send>>,
    ) -> Self {
        Room {
            lapses_seen: shared.kit.clock.lapses().count(),
            shared,
            own_mailbox,
            id,
            code,
            state: State::Unloaded,
            attendees: Vec::new(),
            announced: 0,
            holds: Vec::new(),
            owes_refunds: false,
            owes_time: false,
            was_entered: false,
            place,
        }
    }

    fn open(&self) -> Result<&OpenTable, TableError> {
        match &self.state {
            State::Open(open) => Ok(open),
            State::Unloaded => Err(WalletError::Storage.into()),
            State::Ended => Err(TableError::GAME_NOT_FOUND),
        }
    }

    async fn act(
        &mut self,
        client: &Client,
        named: Option<String>,
        action: Action,
    ) -> Result<(), TableError> {
        let table = &self.open()?.table;
        let own = self.player_of(client).filter(|own| named.is_none_or(|named| named == own.as_str()));
        let player = own.ok_or(Refusal::PlayerNotFound)?.clone();
        let command = match action {
            Action::Start { client_seed } => Command::Start { player, client_seed },
            Action::AddBot => Command::AddBot { player },
            Action::Roll => Command::Roll { player },
            Action::Buy => Command::Buy { player },
            Action::Pass => Command::Pass { player },
            Action::Sell { block_name } => {
                Command::Sell { player, square: Square::named(&block_name).ok_or(Refusal::CannotSell)? }
            }
            Action::Chat(text) => Command::Chat { player, text },
            Action::Leave => {
                if table.is_playing(&player) {
                    self.play(Command::Leave { player }).await?;
                } else {
                    let (code, players) = (self.code, table.players());
                    let event = Event::Disconnected { player, players, lobby: None, elimination: None };
                    self.tell(client, Notice::Event { code, table, event: &event, now: self.now() });
                }
                self.detach(client);
                return Ok(());
            }
        };
        self.charge(client, &command)?;
        self.play(command).await
    }

    /// A move that the rules refuse is not stored, and so costs nothing.
    fn charge(&self, client: &Client, command: &Command) -> Result<(), TableError> {
        let table = &self.open()?.table;
        let Some(cost) = Cost::of(command, table) else { return Ok(()) };
        table.apply(&Move { at: self.now(), command: command.clone() })?;
        client.0.pay(cost)
    }

    async fn play(&mut self, command: Command) -> Result<(), TableError> {
        let events = self.commit(command, None).await?;
        self.announce(&events);
        Ok(())
    }

    async fn void(&mut self, order: VoidOrder) -> Result<(), TableError> {
        let events = self.commit_with(Command::Void, None, move |tx| order.record(tx)).await?;
        self.announce(&events);
        Ok(())
    }

    /// Stores a move, with the seat that it fills if it is a join, and only then adopts it.
    async fn commit(&mut self, command: Command, seat: Option<NewSeat>) -> Result<Vec<Event>, TableError> {
        self.commit_with(command, seat, |_| Ok(())).await
    }

    async fn commit_with(
        &mut self,
        command: Command,
        seat: Option<NewSeat>,
        also: impl FnOnce(&mut GameTx) -> Result<(), WalletError> + Send + 'static,
    ) -> Result<Vec<Event>, TableError> {
        let OpenTable { table, version, .. } = self.open()?;
        let (id, version, played) = (self.id, *version, Move { at: self.now(), command });
        let step = table.apply(&played)?;
        let (beats_a_timer, began) = (played.command.beats_a_timer(), Instant::now());
        // A room has one move in the writer's queue at most, so none needs to be refused as busy.
        let written = self.shared.kit.wallet.submit(move |tx| {
            store::append(tx, id, version, &played, &step)?;
            also(tx)?;
            seat.as_ref()
                .map(|(seat, owner)| seats::sit_down(tx, id, seat, *owner, version + 1))
                .transpose()?;
            Ok::<_, WalletError>((step, seat))
        });
        let (step, seat) = written.await.inspect_err(|error| {
            self.owes_time |= beats_a_timer;
            if *error == WalletError::Stale {
                self.rebuild();
            }
        })?;
        self.owes_time |= began.elapsed() > SLOW_COMMIT;
        if let State::Open(open) = &mut self.state {
            open.seats.retain(|seat| step.table.has_seat(&seat.player));
            open.seats.extend(seat.map(|(seat, _)| seat));
            open.table = step.table;
            open.version += 1;
            self.shared.lobbies.update(self.id, self.code, &open.table);
        }
        Ok(step.events)
    }

    /// Sends the events of the move just committed, each encoded once.
    fn announce(&mut self, events: &[Event]) {
        let now = self.now();
        let State::Open(open) = &self.state else { return };
        let table = &open.table;
        for event in events {
            let frame = (self.shared.encode)(Notice::Event { code: self.code, table, event, now });
            let is_addressed =
                |attendee: &&Attendee| event.audience().is_none_or(|only| *only == attendee.player);
            self.attendees.iter().filter(is_addressed).for_each(|attendee| attendee.client.0.send(&frame));
            if let Event::Disconnected { player, .. } = event
                && !table.has_seat(player)
            {
                self.attendees.retain(|attendee| attendee.player != *player);
            }
        }
        self.announced = open.version;
        if let Some(ending) = table.ending() {
            tracing::debug!(table = %self.code, reason = ?ending.reason, "monopoly table ended");
            self.end();
        }
    }

    fn end(&mut self) {
        self.state = State::Ended;
        self.place = None;
        self.shared.lobbies.remove(self.id);
        self.attendees.drain(..).for_each(|attendee| attendee.client.0.close());
    }

    fn tell(&self, client: &Client, notice: Notice<'_>) {
        client.0.send(&(self.shared.encode)(notice));
    }

    fn player_of(&self, client: &Client) -> Option<&PlayerId> {
        self.attendees.iter().find(|attendee| attendee.client == *client).map(|attendee| &attendee.player)
    }

    fn detach(&mut self, client: &Client) {
        self.attendees.retain(|attendee| attendee.client != *client);
    }

    fn now(&self) -> Timestamp {
        self.shared.kit.clock.now()
    }
}
