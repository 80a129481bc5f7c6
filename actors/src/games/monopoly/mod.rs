//! Monopoly: one room actor for each open table.
//!
//! - A move is stored, with the money that it moves, before the room adopts it or tells anybody.
//! - A room never waits for a buy-in. It holds the seat, and refunds a stake that arrives after the seat is gone.
//! - What a room still owes (a disconnect, a refund, a timer) is read off its state, so a failed commit is
//!   simply tried again.

mod audit;
mod clearing;
mod client;
mod costs;
mod error;
mod history;
mod host;
mod keys;
mod lobbies;
mod pairs;
mod recovery;
mod replay;
mod room;
mod seats;
mod store;
mod story;
mod visitor;

use std::sync::Arc;
use std::time::Duration;

use croupier_ledger::runtime::{Behavior, Mailbox};
use croupier_ledger::storage::Db;
use croupier_ledger::{Kit, WalletError};
use croupier_rules::money::Currency;
use croupier_rules::monopoly::{Event, Listing, Rake, Stake, Table, Terms};
use diesel::QueryResult;
use tokio::sync::Mutex;

pub use client::{Encoder, Frame, Notice, Outlet};
pub use costs::Cost;
pub use error::TableError;
pub use history::OwnSeat;
pub use keys::{GameCode, SeatToken};
pub use pairs::{Pair, Side};
pub use seats::SeatOwner;
pub use visitor::{Action, Offer, Payer, Visitor};

use lobbies::Lobbies;
use room::{Message, Room};
use store::TableId;

const RULES_VERSION: u32 = 1;

/// What new tables are created with.
#[derive(Clone, Copy, Debug)]
pub struct MonopolyGame {
    pub rake: Rake,
    pub turn_time: Duration,
    pub grace: Duration,
    pub max_turns: u32,
    pub max_open_tables: usize,
}

/// The way to every table. Cloning it is cheap.
#[derive(Clone)]
pub struct Monopoly(Arc<Shared>);

struct Shared {
    kit: Kit,
    settings: MonopolyGame,
    encode: Encoder,
    lobbies: Lobbies,
    /// Held while a quick match picks or opens a lobby, so that two never open one each.
    matching: Mutex<()>,
    slow_reads: Mutex<()>,
}

impl MonopolyGame {
    /// Starts a room for each open table.
    ///
    /// # Errors
    /// The tables cannot be read.
    pub async fn start(self, kit: Kit, encode: Encoder) -> Result<Monopoly, WalletError> {
        let open = kit.readers.read(store::open_tables).await?;
        tokio::spawn(clearing::run(kit.clone()));
        let listed = kit.readers.read(store::open_and_listed).await?;
        let (lobbies, matching, slow_reads) = Default::default();
        let game = Monopoly(Arc::new(Shared { kit, settings: self, encode, lobbies, matching, slow_reads }));
        for (id, code) in open {
            game.start_room(id, code, None);
        }
        // A room lists itself as it loads, and the list must be whole before anybody asks for it.
        for code in listed {
            _ = game.look_up(code).await;
        }
        Ok(game)
    }
}

impl Monopoly {
    pub fn settings(&self) -> MonopolyGame {
        self.0.settings
    }

    /// Reads the stake of a table that is yet to be created.
    ///
    /// # Errors
    /// The currency is not enabled, or the amount is not within its bet limits.
    pub fn stake(&self, currency: Currency, amount: &str) -> Result<Stake, TableError> {
        let catalog = self.0.kit.currencies.current();
        let terms = catalog.enabled(currency)?;
        let (denomination, amount) = (terms.denomination, terms.denomination.parse(amount)?);
        denomination.check_limits(amount, terms.min_bet, terms.max_bet)?;
        Ok(Stake { denomination, amount })
    }

    /// An open table as it stands.
    ///
    /// # Errors
    /// There is no such open table, or its room is busy.
    pub async fn look_up(&self, code: GameCode) -> Result<Table, TableError> {
        room::ask(&self.room(code)?, None, Message::LookUp).await
    }

    /// The public lobbies with a free seat, oldest first. A `currency` leaves out those staked in another.
    pub fn public_lobbies(
        &self,
        currency: Option<Currency>,
        skip: usize,
        limit: usize,
    ) -> Vec<(GameCode, Table)> {
        self.0.lobbies.page(currency, skip, limit)
    }

    /// `None` for a free seat, and for a token that is no seat's at an open table.
    ///
    /// # Errors
    /// The read fails.
    pub async fn seat_owner(
        &self,
        code: GameCode,
        token: &SeatToken,
    ) -> Result<Option<SeatOwner>, TableError> {
        let token_hash = token.hash();
        Ok(self.0.kit.readers.read(move |db| seats::owner(db, code, &token_hash)).await?)
    }

    async fn create(
        &self,
        stake: Option<Stake>,
        listing: Listing,
        place: Box<dyn Send>,
    ) -> Result<(GameCode, Mailbox<Room>), TableError> {
        let (kit, MonopolyGame { rake, turn_time, grace, max_turns, .. }) = (&self.0.kit, self.settings());
        if kit.registry.count(Room::KIND) >= self.settings().max_open_tables {
            return Err(TableError::TooManyTables);
        }
        // The longer grace is for sending an invitation, and strangers should not wait that long.
        let lobby_grace = (listing != Listing::Quick).then_some(grace * Terms::LOBBY_GRACES);
        let terms = Terms { stake, rake, turn_time, grace, lobby_grace, listing, max_turns };
        let seed = kit.seeds.server_seed();
        let empty = Table::new(terms, seed.clone(), kit.clock.now());
        let (id, code) = kit.wallet.request(move |tx| store::create(tx, terms, &seed)).await?;
        if listing == Listing::Quick {
            // The next quick match must find it, even if its room has not loaded yet.
            self.0.lobbies.update(id, code, &empty);
        }
        Ok((code, self.start_room(id, code, Some(place))))
    }

    fn start_room(&self, id: TableId, code: GameCode, place: Option<Box<dyn Send>>) -> Mailbox<Room> {
        let (shared, registry) = (self.0.clone(), &self.0.kit.registry);
        registry.get_or_start(&code.to_string(), move |own| Room::new(shared, own, id, code, place))
    }

    fn room(&self, code: GameCode) -> Result<Mailbox<Room>, TableError> {
        self.0.kit.registry.get(&code.to_string()).ok_or(TableError::GAME_NOT_FOUND)
    }
}

impl Shared {
    /// For replays and reports. They take turns, and so leave the other connections to play.
    async fn read_slowly<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> QueryResult<T> + Send + 'static,
    ) -> Result<T, WalletError> {
        let _turn = self.slow_reads.lock().await;
        self.kit.readers.read(query).await
    }

    /// The last word of a table that has ended, for someone who missed it.
    fn ending_frame(&self, code: GameCode, table: &Table) -> Option<Frame> {
        let event = Event::Ended { ending: table.ending()?.clone(), players: table.players() };
        Some((self.encode)(Notice::Event { code, table, event: &event, now: self.kit.clock.now() }))
    }
}
