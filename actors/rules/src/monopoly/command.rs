//! What can be asked of a table, and why it may say no.

use serde::{Deserialize, Serialize};

use super::{ChatText, ColorCode, PlayerId, PlayerName, Square};
use crate::fairness::ClientSeed;
use crate::time::Timestamp;

/// Someone who asks for a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub player: PlayerId,
    pub name: Option<PlayerName>,
    pub color: Option<ColorCode>,
    pub client_seed: Option<ClientSeed>,
    /// Whether the seat is held when its connection drops. At a staked table it always is.
    pub resumable: bool,
}

/// Commands are stored in this serialised form, so a variant or a field is never renamed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Join(Entrant),
    /// The creator seats a computer player.
    AddBot {
        player: PlayerId,
    },
    /// A quick match is full, or has waited long enough.
    AutoStart,
    Start {
        player: PlayerId,
        client_seed: Option<ClientSeed>,
    },
    Roll {
        player: PlayerId,
    },
    Buy {
        player: PlayerId,
    },
    Pass {
        player: PlayerId,
    },
    Sell {
        player: PlayerId,
        square: Square,
    },
    Chat {
        player: PlayerId,
        text: ChatText,
    },
    /// The player gives the seat up.
    Leave {
        player: PlayerId,
    },
    /// The player's connection is gone.
    Disconnect {
        player: PlayerId,
    },
    Reconnect {
        player: PlayerId,
    },
    /// The turn's time is up.
    TimeOut,
    /// The earliest grace has run out.
    EndGrace,
    CloseIdleLobby,
    /// Storage has failed and come back, so the turn's time and every grace start again.
    RenewTimers,
    /// The server stood still or its clock jumped, so those timers start again, and the lobby's too.
    ResumeAfterLapse,
    /// The server started again, so every connection is gone.
    Restart,
    /// The table is cancelled and every stake goes back: by staff, by a restore, or because its creator could not pay.
    Void,
}

impl Command {
    /// Whether a player must get this command in before a timer runs out.
    pub fn beats_a_timer(&self) -> bool {
        use Command::{Buy, Pass, Reconnect, Roll, Sell};
        matches!(self, Roll { .. } | Buy { .. } | Pass { .. } | Sell { .. } | Reconnect { .. })
    }
}

/// A command and the moment at which it was taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub at: Timestamp,
    pub command: Command,
}

/// The text of each refusal is what the player is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Game not found")]
    GameNotFound,
    #[error("Game is full")]
    GameFull,
    #[error("Game already started")]
    AlreadyStarted,
    #[error("Player ID already exists in this game")]
    DuplicatePlayer,
    #[error("Only the game creator can start the game")]
    NotCreator,
    #[error("Only the game creator can add a computer player")]
    BotNotFromCreator,
    #[error("Computer players cannot sit at a staked table")]
    BotAtStakedTable,
    #[error("Need at least 2 players to start")]
    TooFewPlayers,
    #[error("Cannot start while a player is away")]
    PlayerAway,
    #[error("Player not found")]
    PlayerNotFound,
    #[error("Not your turn or complete current action first")]
    NotYourTurn,
    #[error("No pending action or not your turn")]
    NoPendingAction,
    #[error("Cannot buy property")]
    CannotBuy,
    #[error("Property not owned or cannot sell")]
    CannotSell,
    #[error("This seat has used up its chat messages")]
    ChatLimit,
    #[error("This seat has reconnected too many times")]
    ReconnectLimit,
    #[error("Too many players have come and gone at this table; create a new one")]
    JoinLimit,
    #[error("That timer has not run out")]
    NotDue,
}
