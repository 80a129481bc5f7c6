//! Monopoly: one room actor for each open table.
//!
//! - A move is stored, with the money that it moves, before the room adopts it or tells anybody.
//! - A room never waits for a buy-in. It holds the seat, and refunds a stake that arrives after the seat is gone.
//! - What a room still owes (a disconnect, a refund, a timer) is read off its state, so a failed commit is
//!   simply tried again.

pub(crate) mod audit;
mod clearing;
mod client;
mod costs;
mod error;
mod keys;
mod recovery;
mod room;
mod schema;
mod seats;
mod store;
mod timeline;
mod visitor;

use std::sync::Arc;
use std::time::Duration;

use croupier_rules::money::Currency;
use croupier_rules::monopoly::{Event, Rake, Stake, Table, Terms};

pub use client::{Encoder, Frame, Notice, Outlet};
pub use costs::{Cost, Writing};
pub use error::TableError;
pub use keys::{GameCode, SeatToken};
pub use recovery::void_open_tables;
pub use seats::SeatOwner;
pub use timeline::{TableKey, Timeline, TimelineEntry, TimelineSeat, TimelineStake};
pub use visitor::{Action, Offer, Payer, Visitor};

use crate::Services;
use crate::runtime::{Behavior, Mailbox};
use crate::staff::Author;
use crate::wallet::WalletError;
use room::{Message, Room};
use store::TableId;

/// The game's name in the ledger.
pub const GAME: &str = "monopoly";
/// The room's kind in the registry. Its id there is the table's code.
pub const ROOM_KIND: &str = Room::KIND;

/// What new tables are created with.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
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
    services: Services,
    settings: Settings,
    encode: Encoder,
}

impl Monopoly {
    /// Recovers what the last run left open, and starts a room for each table that lives on.
    ///
    /// # Errors
    /// The recovery could not be committed.
    pub async fn start(
        services: Services,
        settings: Settings,
        encode: Encoder,
    ) -> Result<Monopoly, WalletError> {
        let resumed = services.wallet.submit(recovery::resume_open_tables).await?;
        tokio::spawn(clearing::run(services.clone()));
        let game = Monopoly(Arc::new(Shared { services, settings, encode }));
        for (id, code) in resumed {
            game.start_room(id, code, None);
        }
        Ok(game)
    }

    pub fn settings(&self) -> Settings {
        self.0.settings
    }

    /// Reads the stake of a table that is yet to be created.
    ///
    /// # Errors
    /// The currency is not enabled, or the amount is not within its bet limits.
    pub fn stake(&self, currency: Currency, amount: &str) -> Result<Stake, TableError> {
        let catalog = self.0.services.currencies.current();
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
        Ok(self.0.services.readers().read(move |db| seats::owner(db, code, &token_hash)).await?)
    }

    async fn create(
        &self,
        stake: Option<Stake>,
        place: Box<dyn Send>,
    ) -> Result<(GameCode, Mailbox<Room>), TableError> {
        let Shared {
            services,
            settings: Settings { rake, turn_time, grace, max_turns, max_open_tables },
            ..
        } = &*self.0;
        if services.registry.count(ROOM_KIND) >= *max_open_tables {
            return Err(TableError::TooManyTables);
        }
        let terms = Terms {
            stake,
            rake: *rake,
            turn_time: *turn_time,
            grace: *grace,
            lobby_grace: Some(*grace * Terms::LOBBY_GRACES),
            max_turns: *max_turns,
        };
        let seed = services.seeds.server_seed();
        let (id, code) = services.wallet.request(move |tx| store::create(tx, terms, &seed)).await?;
        Ok((code, self.start_room(id, code, Some(place))))
    }

    fn start_room(&self, id: TableId, code: GameCode, place: Option<Box<dyn Send>>) -> Mailbox<Room> {
        let shared = self.0.clone();
        self.0
            .services
            .registry
            .get_or_start(&code.to_string(), move |own| Room::new(shared, own, id, code, place))
    }

    fn room(&self, code: GameCode) -> Result<Mailbox<Room>, TableError> {
        self.0.services.monopoly_room(code)
    }
}

impl Services {
    /// Cancels an open table, tells its players and refunds every stake.
    ///
    /// # Errors
    /// There is no such open table, or the commit failed.
    pub async fn void_monopoly_table(&self, code: GameCode, author: Author) -> Result<(), TableError> {
        room::ask(&self.monopoly_room(code)?, None, |reply| Message::Void(Box::new(author), reply)).await
    }

    fn monopoly_room(&self, code: GameCode) -> Result<Mailbox<Room>, TableError> {
        self.registry.get(&code.to_string()).ok_or(TableError::GAME_NOT_FOUND)
    }
}

impl Shared {
    /// The last word of a table that has ended, for someone who missed it.
    fn ending_frame(&self, code: GameCode, table: &Table) -> Option<Frame> {
        let event = Event::Ended { ending: table.ending()?.clone(), players: table.players() };
        Some((self.encode)(Notice::Event { code, table, event: &event, now: self.services.clock.now() }))
    }
}
