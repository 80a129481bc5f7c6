//! What a table announces. Each event carries the players as they stood at that instant.

use super::{Cash, ChatText, ColorCode, Ending, PlayerId, PlayerName, Square};
use crate::time::Timestamp;

/// All that is public about a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub id: PlayerId,
    pub name: PlayerName,
    pub color: ColorCode,
    pub cash: Cash,
    pub position: Square,
    /// In the order bought.
    pub properties: Vec<Square>,
    /// When the seat will be lost, while its player is away.
    pub away_until: Option<Timestamp>,
    pub is_bot: bool,
}

impl Player {
    pub(super) fn cheapest_property(&self) -> Option<Square> {
        self.properties.iter().copied().min_by_key(|&square| (square.deed().map(|deed| deed.price), square))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub square: Square,
    pub owner: Option<PlayerId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lobby {
    pub creator: PlayerId,
    pub can_start: bool,
    /// When a quick match starts by itself, unless it fills first.
    pub starts_at: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TurnStart {
    pub current: Player,
    pub players: Vec<Player>,
    pub ends_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roll {
    pub player: PlayerId,
    pub die: u8,
    pub landed: Square,
}

/// The decision that a turn waits for after its roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    BuyOrPass { player: Player },
    RaiseRent { player: Player, rent: Cash },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Elimination {
    pub player: PlayerId,
    pub name: PlayerName,
    /// 1 for the first player out.
    pub order: usize,
    pub reward: Cash,
    pub remaining_pool: Cash,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChatLine {
    pub player: PlayerId,
    pub name: PlayerName,
    pub text: ChatText,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Created {
        player: Player,
    },
    Joined {
        player: Player,
        players: Vec<Player>,
        lobby: Lobby,
    },
    Started {
        turn: TurnStart,
        reward_pool: Cash,
    },
    PassedGo {
        player: PlayerId,
        amount: Cash,
    },
    Rolled {
        player: Player,
        die: u8,
        landed: Block,
    },
    Asked(Choice),
    Bought {
        player: Player,
        square: Square,
        price: Cash,
    },
    Passed {
        player: PlayerId,
        square: Square,
    },
    Sold {
        player: Player,
        square: Square,
        price: Cash,
    },
    RentPaid {
        payer: Player,
        owner: Player,
        square: Square,
        rent: Cash,
    },
    CornerEffect {
        player: Player,
        square: Square,
        change: Cash,
    },
    NextTurn(TurnStart),
    TimedOut {
        player: PlayerId,
    },
    Rewarded(Elimination),
    Bankrupt {
        elimination: Elimination,
        creditor: Player,
        players: Vec<Player>,
    },
    /// The player is away if they are still in `players`, and has lost the seat if not.
    Disconnected {
        player: PlayerId,
        players: Vec<Player>,
        lobby: Option<Lobby>,
        elimination: Option<Elimination>,
    },
    Reconnected {
        player: PlayerId,
        players: Vec<Player>,
        lobby: Option<Lobby>,
    },
    Chat(ChatLine),
    Ended {
        ending: Ending,
        players: Vec<Player>,
    },
}

impl Event {
    /// The one player that the event is for, or `None` if it is for the whole room.
    pub fn audience(&self) -> Option<&PlayerId> {
        match self {
            Event::Created { player }
            | Event::Asked(Choice::BuyOrPass { player } | Choice::RaiseRent { player, .. }) => {
                Some(&player.id)
            }
            _ => None,
        }
    }
}
