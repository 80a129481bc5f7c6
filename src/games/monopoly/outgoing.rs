//! What the server sends.

use croupier_actors::games::monopoly::{Frame, GameCode, Notice};
use croupier_rules::monopoly::{Choice, EndReason, Event, OutReason, PlayerId, PlayerName, Table};
use croupier_rules::time::Timestamp;
use serde::Serialize;

use super::incoming::RequestError;
use super::views::{
    self, BlockView, ChatView, Eliminated, Outcome, PlayerView, Presence, Reward, RollView, Setting,
    TurnView, score,
};
use crate::transport::Reason;
use crate::transport::wire::{AsNumber, Time};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
#[rustfmt::skip]
enum ServerMessage<'a> {
    ConnectionEstablished { message: &'static str },
    GameCreated { game_id: GameCode, player_id: &'a PlayerId, player: PlayerView<'a>, #[serde(flatten)] setting: Setting },
    PlayerJoined {
        game_id: GameCode, player: PlayerView<'a>, players: Vec<PlayerView<'a>>, can_start: bool,
        creator_id: &'a PlayerId, #[serde(flatten)] setting: Setting, #[serde(flatten)] countdown: Option<Countdown>,
    },
    Seat { game_id: GameCode, player_id: &'a PlayerId, seat_token: &'a str },
    GameStarted { #[serde(flatten)] turn: TurnView<'a>, total_pool: AsNumber, hashed_server_seed: String },
    PassedGo { player_id: &'a PlayerId, amount: AsNumber },
    DiceRolled {
        player_id: &'a PlayerId, dice_roll: u8, new_position: u8, landed_block: BlockView, player: PlayerView<'a>,
    },
    BuyOrPass { player_id: &'a PlayerId, block: BlockView, player_money: AsNumber },
    PropertyBought {
        player_id: &'a PlayerId, block_name: &'static str, price: AsNumber, player: PlayerView<'a>, block: BlockView,
    },
    PropertyPassed { player_id: &'a PlayerId, block_name: &'static str },
    PropertySold {
        player_id: &'a PlayerId, block_name: &'static str, sell_price: AsNumber, player: PlayerView<'a>,
        block: BlockView,
    },
    RentPaid {
        payer_id: &'a PlayerId, owner_id: &'a PlayerId, amount: AsNumber, block_name: &'static str,
        payer: PlayerView<'a>, owner: PlayerView<'a>,
    },
    InsufficientFunds {
        player_id: &'a PlayerId, rent_amount: AsNumber, current_money: AsNumber,
        owned_properties: Vec<&'static str>, message: &'static str,
    },
    CornerBlockEffect { player_id: &'a PlayerId, block_name: &'static str, amount_change: AsNumber, player: PlayerView<'a> },
    RewardsReceived { #[serde(flatten)] eliminated: Eliminated<'a>, remaining_pool: AsNumber },
    PlayerBankrupt {
        #[serde(flatten)] eliminated: Eliminated<'a>, creditor_id: &'a PlayerId, creditor_name: &'a PlayerName,
        players: Vec<PlayerView<'a>>,
    },
    NextTurn(TurnView<'a>),
    TurnTimedOut { player_id: &'a PlayerId, #[serde(skip_serializing_if = "Option::is_none")] out_reason: Option<OutReason> },
    PlayerDisconnected { #[serde(flatten)] presence: Presence<'a>, #[serde(flatten)] reward: Option<Reward> },
    PlayerReconnected(Presence<'a>),
    Message(ChatView<'a>),
    GameState(Box<GameState<'a>>),
    GameEnded { game_id: GameCode, reason: EndReason, players: Vec<PlayerView<'a>>, #[serde(flatten)] outcome: Outcome<'a> },
    Error { message: String, #[serde(flatten)] reason: Reason, #[serde(skip_serializing_if = "Option::is_none")] detail: Option<&'a str> },
}

/// When a quick match starts by itself.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Countdown {
    starts_at: Time,
    server_time: Time,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GameState<'a> {
    game_id: GameCode,
    player_id: &'a PlayerId,
    started: bool,
    creator_id: Option<&'a PlayerId>,
    can_start: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    starts_at: Option<Time>,
    players: Vec<PlayerView<'a>>,
    current_player: Option<PlayerView<'a>>,
    pending: Option<ServerMessage<'a>>,
    turn_ends_at: Option<Time>,
    server_time: Time,
    last_roll: Option<RollView<'a>>,
    roll_count: u32,
    eliminated: Vec<Eliminated<'a>>,
    chat: Vec<ServerMessage<'a>>,
    #[serde(flatten)]
    setting: Setting,
}

pub fn greeting() -> Frame {
    frame(&ServerMessage::ConnectionEstablished { message: "Connected to the Monopoly server" })
}

pub fn error(error: &RequestError) -> Frame {
    let detail = match error {
        RequestError::Malformed { detail } => Some(detail.as_str()),
        _ => None,
    };
    frame(&ServerMessage::Error { message: error.to_string(), reason: error.into(), detail })
}

pub fn encode(notice: Notice<'_>) -> Frame {
    match notice {
        Notice::Event { code, table, event, now } => frame(&announcement(code, table, event, now)),
        Notice::Seat { code, player, token } => {
            frame(&ServerMessage::Seat { game_id: code, player_id: player, seat_token: token.reveal() })
        }
        Notice::State { code, table, player, now } => state(code, table, player, now),
        Notice::Error(error) => {
            frame(&ServerMessage::Error { message: error.to_string(), reason: error.into(), detail: None })
        }
    }
}

fn frame(message: &ServerMessage<'_>) -> Frame {
    serde_json::to_string(message).expect("a message has text keys and times within the calendar").into()
}

fn state(code: GameCode, table: &Table, player: &PlayerId, now: Timestamp) -> Frame {
    let (turn, choice) = (table.current_turn(), table.choice());
    frame(&ServerMessage::GameState(Box::new(GameState {
        game_id: code,
        player_id: player,
        started: table.has_started(),
        creator_id: table.creator(),
        can_start: table.lobby().is_some_and(|lobby| lobby.can_start),
        starts_at: table.lobby().and_then(|lobby| lobby.starts_at).map(Time),
        players: views::players(table.still_playing()),
        current_player: turn.map(|(current, _)| current.into()),
        pending: choice.as_ref().map(question),
        turn_ends_at: turn.map(|(_, ends_at)| Time(ends_at)),
        server_time: Time(now),
        last_roll: table.last_roll().map(Into::into),
        roll_count: table.roll_count(),
        eliminated: table.eliminations().iter().map(|out| Eliminated::new(table, out)).collect(),
        chat: table.recent_chat().map(|line| ServerMessage::Message(line.into())).collect(),
        setting: table.into(),
    })))
}

fn question(choice: &Choice) -> ServerMessage<'_> {
    match choice {
        Choice::BuyOrPass { player } => ServerMessage::BuyOrPass {
            player_id: &player.id,
            block: BlockView::new(player.position, None),
            player_money: score(player.cash),
        },
        Choice::RaiseRent { player, rent } => ServerMessage::InsufficientFunds {
            player_id: &player.id,
            rent_amount: score(*rent),
            current_money: score(player.cash),
            owned_properties: views::property_names(player),
            message: "You must sell properties to pay rent or declare bankruptcy",
        },
    }
}

fn announcement<'a>(
    game_id: GameCode,
    table: &'a Table,
    event: &'a Event,
    now: Timestamp,
) -> ServerMessage<'a> {
    use ServerMessage::*;
    match event {
        Event::Created { player } => {
            GameCreated { game_id, player_id: &player.id, player: player.into(), setting: table.into() }
        }
        Event::Joined { player, players, lobby } => PlayerJoined {
            game_id,
            player: player.into(),
            players: views::players(players),
            can_start: lobby.can_start,
            creator_id: &lobby.creator,
            countdown: lobby.starts_at.map(|at| Countdown { starts_at: Time(at), server_time: Time(now) }),
            setting: table.into(),
        },
        Event::Started { turn, reward_pool } => GameStarted {
            turn: TurnView::new(turn, now),
            total_pool: score(*reward_pool),
            hashed_server_seed: table.commitment(),
        },
        Event::PassedGo { player, amount } => PassedGo { player_id: player, amount: score(*amount) },
        Event::Rolled { player, die, landed } => DiceRolled {
            player_id: &player.id,
            dice_roll: *die,
            new_position: landed.square.position(),
            landed_block: BlockView::new(landed.square, landed.owner.clone()),
            player: player.into(),
        },
        Event::Asked(choice) => question(choice),
        Event::Bought { player, square, price } => PropertyBought {
            player_id: &player.id,
            block_name: square.name(),
            price: score(*price),
            player: player.into(),
            block: BlockView::new(*square, Some(player.id.clone())),
        },
        Event::Passed { player, square } => PropertyPassed { player_id: player, block_name: square.name() },
        Event::Sold { player, square, price } => PropertySold {
            player_id: &player.id,
            block_name: square.name(),
            sell_price: score(*price),
            player: player.into(),
            block: BlockView::new(*square, None),
        },
        Event::RentPaid { payer, owner, square, rent } => RentPaid {
            payer_id: &payer.id,
            owner_id: &owner.id,
            amount: score(*rent),
            block_name: square.name(),
            payer: payer.into(),
            owner: owner.into(),
        },
        Event::CornerEffect { player, square, change } => CornerBlockEffect {
            player_id: &player.id,
            block_name: square.name(),
            amount_change: score(*change),
            player: player.into(),
        },
        Event::NextTurn(turn) => NextTurn(TurnView::new(turn, now)),
        Event::TimedOut { player } => TurnTimedOut {
            player_id: player,
            out_reason: table.out_reason(player).filter(|&reason| reason == OutReason::MissedTurns),
        },
        Event::Rewarded(out) => RewardsReceived {
            eliminated: Eliminated::new(table, out),
            remaining_pool: score(out.remaining_pool),
        },
        Event::Bankrupt { elimination, creditor, players } => PlayerBankrupt {
            eliminated: Eliminated::new(table, elimination),
            creditor_id: &creditor.id,
            creditor_name: &creditor.name,
            players: views::players(players),
        },
        Event::Disconnected { player, players, lobby, elimination } => PlayerDisconnected {
            presence: Presence::new(table, player, players, lobby, now),
            reward: elimination.as_ref().map(|out| Reward::new(table, out)),
        },
        Event::Reconnected { player, players, lobby } => {
            PlayerReconnected(Presence::new(table, player, players, lobby, now))
        }
        Event::Chat(line) => Message(line.into()),
        Event::Ended { ending, players } => GameEnded {
            game_id,
            reason: ending.reason,
            players: views::players(players),
            outcome: Outcome::new(table, ending),
        },
    }
}
