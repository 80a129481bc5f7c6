//! What a game is to the host. It runs on the ledger's [`Kit`], and reaches its own actors through the registry.

mod list;
mod records;
mod story;

use croupier_ledger::audit::Audit;
use croupier_ledger::runtime::Seeds;
use croupier_ledger::storage::{Db, GameScope};
use croupier_ledger::{Author, GameTx, Kit, PlayerId, StakeId, WalletError, row};
use croupier_rules::time::Timestamp;
use diesel::QueryResult;
use diesel_migrations::EmbeddedMigrations;
use futures_util::future::BoxFuture;
use serde_json::Value;

pub use list::Games;
pub use records::{Keys, Records};
pub use story::{Fact, SeedCheck, Story, fact};

/// No method has a default, so that a game cannot leave one out unawares.
pub trait Game: Send + Sync {
    fn about(&self) -> About;

    /// Its tables, unless they are in the server's own migrations. Each version begins with the game's id.
    fn migrations(&self) -> Option<EmbeddedMigrations>;

    /// Finishes what the last run left half done. It comes before the game's actors start.
    fn recover<'a>(&'a self, kit: &'a Kit) -> BoxFuture<'a, Result<(), WalletError>>;

    /// Calls off every open round in its own tables, and replaces every seed that has not been played. The host then
    /// runs [`Self::recover`], and refunds the stakes that are still open. Returns what it did.
    ///
    /// # Errors
    /// Storage fails.
    fn after_restore(&self, tx: &mut GameTx, seeds: &dyn Seeds) -> Result<Vec<Undone>, WalletError>;

    /// Calls off an open round and refunds it, in a job that also runs [`VoidOrder::record`]. It fails with
    /// [`WalletError::Stale`] if there is no such round.
    fn void<'a>(
        &'a self,
        kit: &'a Kit,
        round: RoundKey,
        order: VoidOrder,
    ) -> BoxFuture<'a, Result<(), WalletError>>;

    /// It is called on the wallet's thread, and may do no more than tell an actor.
    fn notice(&self, kit: &Kit, change: HostChange);

    /// Replays its rounds and holds them against their stakes, going on from what an earlier audit `saved`.
    fn audit(&self, saved: Value) -> Box<dyn Audit>;

    /// For the console's search. `id` is the last word of `text`.
    ///
    /// # Errors
    /// Storage fails.
    fn find(&self, db: &mut Db, text: &str, id: &str) -> QueryResult<Matches>;

    /// `None` if there is no such round.
    ///
    /// # Errors
    /// Storage fails.
    fn story(&self, db: &mut Db, round: RoundKey, now: Timestamp) -> QueryResult<Option<Story>>;

    /// The id by which its page opens a stake's round, as `?round=`. `None` if the page cannot.
    ///
    /// # Errors
    /// Storage fails.
    fn round_id(&self, db: &mut Db, stake: StakeId) -> QueryResult<Option<String>>;

    /// All that its tables hold about a player.
    fn personal_records(&self) -> &'static [Records];

    /// Why a launch cannot name `table`, if it cannot.
    ///
    /// # Errors
    /// Storage fails.
    fn table_fault(&self, db: &mut Db, table: &str) -> QueryResult<Option<String>>;

    /// What a launch that names no table gives.
    ///
    /// # Errors
    /// Storage fails.
    fn lobby_terms(&self, db: &mut Db) -> QueryResult<LobbyTerms>;

    /// What staff should know about how it is set up, in whole sentences.
    ///
    /// # Errors
    /// Storage fails.
    fn warnings(&self, db: &mut Db, now: Timestamp) -> QueryResult<Vec<String>>;
}

#[derive(Clone, Copy)]
pub struct About {
    pub scope: GameScope,
    /// The newest version of its rules. The audit refuses a stake of a later one.
    pub rules_version: u32,
    /// Its table with a row for each confirmed stake, by `stake_id`.
    pub stakes_table: &'static str,
    /// What it calls a round that several stakes share, such as `room`.
    pub shared_round: Option<&'static str>,
    pub actor_kinds: &'static [ActorKind],
}

#[derive(Clone, Copy)]
pub struct ActorKind {
    pub name: &'static str,
    /// Whether such an actor's id is a [`PlayerId`].
    pub is_per_player: bool,
}

#[derive(Clone, Debug)]
pub enum RoundKey {
    Stake(StakeId),
    /// With the last stake of the page before, for a round that has many.
    Shared {
        id: String,
        after: Option<StakeId>,
    },
}

/// One thing that a game did after a restore.
pub struct Undone {
    /// For the change log, such as `openRounds`.
    pub key: &'static str,
    /// For the command line, such as `Open rounds refunded`.
    pub label: &'static str,
    pub count: usize,
}

/// Something that the host has just committed.
#[derive(Clone, Copy)]
pub enum HostChange {
    Pauses,
    FreeBets(PlayerId),
    /// [`Records::erase`] has run, so an actor must forget what it has loaded of the player.
    Erased(PlayerId),
}

/// What a player without real money has us store, for the limits on each address.
#[derive(Clone, Copy)]
pub enum Writing {
    /// Refusing it spoils nothing that is under way.
    Beginning,
    Move,
    Chat,
}

/// Who calls a round off, and why.
pub struct VoidOrder {
    pub author: Author,
    pub subject: String,
}

impl VoidOrder {
    /// # Errors
    /// Storage fails.
    pub fn record(&self, tx: &mut GameTx) -> Result<(), WalletError> {
        tx.log(&self.author, "round.void", &self.subject, "open", "refunded")
    }
}

#[derive(Debug, Default)]
pub struct Matches {
    /// The id of the shared round that the text names.
    pub round: Option<String>,
    pub seats: Vec<SeatMatch>,
}

row! {
    /// Someone who joined a shared round under a name of their choosing.
    #[derive(Debug)]
    pub struct SeatMatch {
        pub name: String,
        pub round: String,
        /// `None` for a seat that belongs to no account.
        pub player_id: Option<String>,
        pub at: Timestamp,
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LobbyTerms {
    /// Before rounding and the win cap.
    pub return_basis_points: u32,
    /// `None` if it takes every enabled one.
    pub only_currency: Option<croupier_rules::money::Currency>,
}
