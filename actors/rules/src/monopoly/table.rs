//! A table's state, and what can be read from it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::{
    Block, Cash, ChatLine, Choice, Command, Deed, Dice, Elimination, Ending, Lobby, MAX_SEATS, MIN_SEATS,
    OutReason, Player, PlayerId, Rake, Roll, Square,
};
use crate::fairness::{ClientSeed, ServerSeed};
use crate::money::{Denomination, Money};
use crate::time::Timestamp;

/// What each seat pays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stake {
    pub denomination: Denomination,
    pub amount: Money,
}

/// How strangers find a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Unlisted,
    Public,
    /// Public, and it starts by itself.
    Quick,
}

/// The settings that a table keeps from its creation to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// `None` at a free table.
    pub stake: Option<Stake>,
    pub rake: Rake,
    pub turn_time: Duration,
    pub grace: Duration,
    /// The longer grace of a lobby, if it has one.
    pub lobby_grace: Option<Duration>,
    pub max_turns: u32,
    pub listing: Listing,
}

impl Terms {
    /// How long a lobby stays open after the last arrival, departure or chat line.
    pub const LOBBY_IDLE_TIME: Duration = Duration::from_secs(30 * 60);
    /// A lobby's grace in a game's graces: time to send the invitation from another app, which on a phone drops
    /// the connection.
    pub const LOBBY_GRACES: u32 = 10;
    /// How long a quick match waits for more players after its second seat.
    pub const QUICK_START_TIME: Duration = Duration::from_secs(15);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Seat {
    pub player: Player,
    pub client_seed: Option<ClientSeed>,
    pub resumable: bool,
    /// `None` while it is in the game.
    pub out: Option<OutReason>,
    pub turns_missed_in_a_row: u8,
    pub chat_lines: u32,
    pub reconnections: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Awaiting {
    Roll,
    Purchase(Deed),
    /// The debt is to whoever owned the square at the landing, even if they sell it meanwhile.
    Rent {
        creditor: usize,
        rent: Cash,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    pub seat: usize,
    /// Counted from 1.
    pub number: u32,
    pub awaiting: Awaiting,
    pub ends_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Lobby { closes_at: Timestamp, starts_at: Option<Timestamp> },
    Playing(Turn),
    Ended(Ending),
}

/// It holds the server seed, so it has no `Serialize`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub(super) terms: Terms,
    pub(super) server_seed: ServerSeed,
    /// The seats' seeds, joined at the start. `None` until then.
    pub(super) client_seed: Option<Arc<str>>,
    pub(super) phase: Phase,
    /// In seat order. From the start on, a seat keeps its index, also when it is out.
    pub(super) seats: Vec<Seat>,
    pub(super) first_seat: usize,
    pub(super) joins: u32,
    pub(super) rolls: u32,
    pub(super) last_roll: Option<Roll>,
    pub(super) eliminations: Vec<Elimination>,
    /// Shared between a table and its successors until a line is added.
    pub(super) recent_chat: Arc<VecDeque<ChatLine>>,
}

impl Table {
    /// An empty lobby. The first player to join is its creator.
    pub fn new(terms: Terms, server_seed: ServerSeed, now: Timestamp) -> Table {
        Table {
            terms,
            server_seed,
            client_seed: None,
            phase: Phase::Lobby { closes_at: now + Terms::LOBBY_IDLE_TIME, starts_at: None },
            seats: Vec::new(),
            first_seat: 0,
            joins: 0,
            rolls: 0,
            last_roll: None,
            eliminations: Vec::new(),
            recent_chat: Arc::default(),
        }
    }

    pub fn terms(&self) -> Terms {
        self.terms
    }

    pub fn has_started(&self) -> bool {
        self.client_seed.is_some()
    }

    pub fn ending(&self) -> Option<&Ending> {
        match &self.phase {
            Phase::Ended(ending) => Some(ending),
            _ => None,
        }
    }

    /// The players still in the game, in seat order.
    pub fn players(&self) -> Vec<Player> {
        self.still_playing().cloned().collect()
    }

    pub fn still_playing(&self) -> impl Iterator<Item = &Player> {
        self.playing().map(|seat| &self.seats[seat].player)
    }

    /// The seats taken, those that went out after the start included.
    pub fn seat_count(&self) -> usize {
        self.seats.len()
    }

    pub fn seat_holders(&self) -> impl Iterator<Item = &PlayerId> {
        self.seats.iter().map(|seat| &seat.player.id)
    }

    /// Whether the player has a seat here, in the game or out of it.
    pub fn has_seat(&self, player: &PlayerId) -> bool {
        self.seat_of(player).is_some()
    }

    pub fn is_playing(&self, player: &PlayerId) -> bool {
        self.has_seat(player) && self.out_reason(player).is_none()
    }

    pub fn is_bankrupt(&self, player: &PlayerId) -> bool {
        self.out_reason(player) == Some(OutReason::Bankrupt)
    }

    /// `None` for a player who is still in the game, or was until its end.
    pub fn out_reason(&self, player: &PlayerId) -> Option<OutReason> {
        self.seats[self.seat_of(player)?].out
    }

    /// Whether the player went out of a started game in any way but bankruptcy.
    pub fn has_forfeited(&self, player: &PlayerId) -> bool {
        self.out_reason(player).is_some_and(|reason| reason != OutReason::Bankrupt)
    }

    pub fn is_bot(&self, player: &PlayerId) -> bool {
        self.seat_of(player).is_some_and(|seat| self.seats[seat].player.is_bot)
    }

    pub fn creator(&self) -> Option<&PlayerId> {
        self.seats.first().map(|seat| &seat.player.id)
    }

    /// `None` once the game has started, and while nobody is seated.
    pub fn lobby(&self) -> Option<Lobby> {
        let Phase::Lobby { starts_at, .. } = self.phase else { return None };
        let can_start = self.seats.len() >= MIN_SEATS && self.earliest_grace().is_none();
        Some(Lobby { creator: self.creator()?.clone(), can_start, starts_at })
    }

    pub fn board(&self) -> Vec<Block> {
        Square::all().map(|square| self.block(square)).collect()
    }

    /// Whose turn it is, and when it ends.
    pub fn current_turn(&self) -> Option<(&Player, Timestamp)> {
        self.turn().map(|turn| (&self.seats[turn.seat].player, turn.ends_at))
    }

    pub fn choice(&self) -> Option<Choice> {
        let turn = self.turn()?;
        let player = self.seats[turn.seat].player.clone();
        match turn.awaiting {
            Awaiting::Roll => None,
            Awaiting::Purchase(_) => Some(Choice::BuyOrPass { player }),
            Awaiting::Rent { rent, .. } => Some(Choice::RaiseRent { player, rent }),
        }
    }

    pub fn last_roll(&self) -> Option<&Roll> {
        self.last_roll.as_ref()
    }

    pub fn roll_count(&self) -> u32 {
        self.rolls
    }

    pub fn eliminations(&self) -> &[Elimination] {
        &self.eliminations
    }

    pub fn recent_chat(&self) -> impl Iterator<Item = &ChatLine> {
        self.recent_chat.iter()
    }

    pub fn commitment(&self) -> String {
        self.server_seed.commitment()
    }

    /// The seeds, once the table has ended. The client seed is empty if the game never started.
    pub fn revealed_dice(&self) -> Option<Dice<'_>> {
        self.ending().map(|_| self.dice())
    }

    /// The next timer and the command to apply when it runs out. Only an ended table has none.
    pub fn deadline(&self) -> Option<(Timestamp, Command)> {
        let (at, command) = match self.phase {
            Phase::Lobby { starts_at: Some(at), .. } if self.earliest_grace().is_none() => {
                (if self.seats.len() == MAX_SEATS { Timestamp(0) } else { at }, Command::AutoStart)
            }
            Phase::Lobby { closes_at, .. } => (closes_at, Command::CloseIdleLobby),
            Phase::Playing(turn) => self.bot_move(turn).unwrap_or((turn.ends_at, Command::TimeOut)),
            Phase::Ended(_) => return None,
        };
        match self.earliest_grace() {
            Some(grace) if grace <= at => Some((grace, Command::EndGrace)),
            _ => Some((at, command)),
        }
    }

    pub(super) fn dice(&self) -> Dice<'_> {
        Dice { server_seed: &self.server_seed, client_seed: self.client_seed.as_deref().unwrap_or_default() }
    }

    pub(super) fn turn(&self) -> Option<Turn> {
        match self.phase {
            Phase::Playing(turn) => Some(turn),
            _ => None,
        }
    }

    pub(super) fn playing(&self) -> impl Iterator<Item = usize> {
        (0..self.seats.len()).filter(|&seat| self.seats[seat].out.is_none())
    }

    /// The seats still in the game that are not bots'.
    pub(super) fn people(&self) -> impl Iterator<Item = usize> {
        self.playing().filter(|&seat| !self.seats[seat].player.is_bot)
    }

    pub(super) fn seat_of(&self, player: &PlayerId) -> Option<usize> {
        self.seats.iter().position(|seat| seat.player.id == *player)
    }

    pub(super) fn owner_of(&self, square: Square) -> Option<usize> {
        self.seats.iter().position(|seat| seat.player.properties.contains(&square))
    }

    pub(super) fn block(&self, square: Square) -> Block {
        Block { square, owner: self.owner_of(square).map(|seat| self.seats[seat].player.id.clone()) }
    }

    pub(super) fn earliest_grace(&self) -> Option<Timestamp> {
        self.playing().filter_map(|seat| self.seats[seat].player.away_until).min()
    }
}
