//! The parts that server messages are made of.

use croupier_rules::money::{Currency, Money};
use croupier_rules::monopoly::{
    Block, Cash, ChatLine, ChatText, ColorCode, Elimination, Ending, Listing, Lobby, OutReason, Player,
    PlayerId, PlayerName, Roll, Square, Table, TurnStart,
};
use croupier_rules::time::Timestamp;
use rust_decimal::Decimal;
use serde::Serialize;

use super::lookup::Prizes;
use crate::transport::wire::{AsNumber, AsText, Time};

/// Table cash goes out in dollars.
pub fn score(cash: Cash) -> AsNumber {
    AsNumber(Decimal::new(cash.0, 2))
}

/// An amount in the table's currency, and `"0"` at a free table.
pub fn money(table: &Table, amount: Money) -> AsText {
    table.terms().stake.map_or(AsText(Decimal::ZERO), |stake| AsText::money(stake.denomination, amount))
}

pub fn stake_amount(table: &Table) -> Money {
    table.terms().stake.map_or(Money::ZERO, |stake| stake.amount)
}

pub fn currency(table: &Table) -> Option<Currency> {
    table.terms().stake.map(|stake| stake.denomination.currency)
}

fn pool_balance(table: &Table) -> AsText {
    money(table, Money(stake_amount(table).0 * table.seat_count() as i64))
}

pub fn property_names(player: &Player) -> Vec<&'static str> {
    player.properties.iter().map(|square| square.name()).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PlayerView<'a> {
    id: &'a PlayerId,
    name: &'a PlayerName,
    pool_amt: AsNumber,
    owned_blocks: Vec<&'static str>,
    color_code: &'a ColorCode,
    position: u8,
    connected: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    grace_ends_at: Option<Time>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bot: bool,
}

impl<'a> From<&'a Player> for PlayerView<'a> {
    fn from(player: &'a Player) -> Self {
        PlayerView {
            id: &player.id,
            name: &player.name,
            pool_amt: score(player.cash),
            owned_blocks: property_names(player),
            color_code: &player.color,
            position: player.position.position(),
            connected: player.away_until.is_none(),
            grace_ends_at: player.away_until.map(Time),
            bot: player.is_bot,
        }
    }
}

pub fn players<'a>(players: impl IntoIterator<Item = &'a Player>) -> Vec<PlayerView<'a>> {
    players.into_iter().map(PlayerView::from).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BlockView {
    name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<AsNumber>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rent: Option<AsNumber>,
    #[serde(rename = "imageURL")]
    image_url: &'static str,
    owner: Option<PlayerId>,
    corner_block: bool,
}

impl BlockView {
    pub fn new(square: Square, owner: Option<PlayerId>) -> Self {
        let deed = square.deed();
        BlockView {
            name: square.name(),
            price: deed.map(|deed| score(deed.price)),
            rent: deed.map(|deed| score(deed.rent)),
            image_url: square.image_url(),
            owner,
            corner_block: deed.is_none(),
        }
    }
}

/// What a newcomer needs to know about a table.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    board: Vec<BlockView>,
    pool_balance: AsText,
    player_stake: AsText,
    currency: Option<Currency>,
    hashed_server_seed: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    public: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    quick: bool,
    #[serde(flatten)]
    prizes: Option<Prizes>,
}

impl From<&Table> for Setting {
    fn from(table: &Table) -> Self {
        Setting {
            board: table
                .board()
                .into_iter()
                .map(|Block { square, owner }| BlockView::new(square, owner))
                .collect(),
            pool_balance: pool_balance(table),
            player_stake: money(table, stake_amount(table)),
            currency: currency(table),
            hashed_server_seed: table.commitment(),
            public: table.terms().listing != Listing::Unlisted,
            quick: table.terms().listing == Listing::Quick,
            prizes: table.terms().stake.map(|_| Prizes::of(table)),
        }
    }
}

/// Who is at the table, after somebody left it or came back.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Presence<'a> {
    player_id: &'a PlayerId,
    players: Vec<PlayerView<'a>>,
    server_time: Time,
    #[serde(flatten)]
    lobby: Option<LobbyView<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LobbyView<'a> {
    creator_id: &'a PlayerId,
    can_start: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    starts_at: Option<Time>,
    pool_balance: AsText,
}

impl<'a> Presence<'a> {
    pub fn new(
        table: &Table,
        player: &'a PlayerId,
        seated: &'a [Player],
        lobby: &'a Option<Lobby>,
        now: Timestamp,
    ) -> Self {
        let lobby = lobby.as_ref().map(|lobby| LobbyView {
            creator_id: &lobby.creator,
            can_start: lobby.can_start,
            starts_at: lobby.starts_at.map(Time),
            pool_balance: pool_balance(table),
        });
        Presence { player_id: player, players: players(seated), server_time: Time(now), lobby }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnView<'a> {
    current_player: PlayerView<'a>,
    players: Vec<PlayerView<'a>>,
    turn_ends_at: Time,
    server_time: Time,
}

impl<'a> TurnView<'a> {
    pub fn new(turn: &'a TurnStart, now: Timestamp) -> Self {
        TurnView {
            current_player: (&turn.current).into(),
            players: players(&turn.players),
            turn_ends_at: Time(turn.ends_at),
            server_time: Time(now),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RollView<'a> {
    player_id: &'a PlayerId,
    dice_roll: u8,
    new_position: u8,
}

impl<'a> From<&'a Roll> for RollView<'a> {
    fn from(roll: &'a Roll) -> Self {
        RollView { player_id: &roll.player, dice_roll: roll.die, new_position: roll.landed.position() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reward {
    reward_amount: AsNumber,
    elimination_order: usize,
    /// Only for a seat that was given up. A bankruptcy has a message of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    out_reason: Option<OutReason>,
}

impl Reward {
    pub fn new(table: &Table, out: &Elimination) -> Self {
        Reward {
            reward_amount: score(out.reward),
            elimination_order: out.order,
            out_reason: table.out_reason(&out.player).filter(|&reason| reason != OutReason::Bankrupt),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Eliminated<'a> {
    player_id: &'a PlayerId,
    player_name: &'a PlayerName,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bot: bool,
    #[serde(flatten)]
    reward: Reward,
}

impl<'a> Eliminated<'a> {
    pub fn new(table: &Table, out: &'a Elimination) -> Self {
        Eliminated {
            player_id: &out.player,
            player_name: &out.name,
            bot: table.is_bot(&out.player),
            reward: Reward::new(table, out),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChatView<'a> {
    player_id: &'a PlayerId,
    player_name: &'a PlayerName,
    message: &'a ChatText,
    timestamp: Time,
}

impl<'a> From<&'a ChatLine> for ChatView<'a> {
    fn from(line: &'a ChatLine) -> Self {
        ChatView {
            player_id: &line.player,
            player_name: &line.name,
            message: &line.text,
            timestamp: Time(line.at),
        }
    }
}

/// How a table ended, and where its money went.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome<'a> {
    winner_id: Option<&'a PlayerId>,
    winner_name: Option<&'a PlayerName>,
    winner_reward: AsNumber,
    remaining_pool: AsNumber,
    standings: Vec<StandingView<'a>>,
    payouts: Vec<Paid<'a>>,
    refunds: Vec<Paid<'a>>,
    currency: Option<Currency>,
    fairness: Option<Fairness<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StandingView<'a> {
    player_id: &'a PlayerId,
    player_name: &'a PlayerName,
    place: usize,
    reward_amount: AsNumber,
    worth: AsNumber,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bot: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    out_reason: Option<OutReason>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Paid<'a> {
    player_id: &'a PlayerId,
    amount: AsText,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fairness<'a> {
    server_seed: &'a str,
    hashed_server_seed: String,
    client_seed: &'a str,
    rolls: Vec<u8>,
    seats: usize,
}

impl<'a> Outcome<'a> {
    pub fn new(table: &'a Table, ending: &'a Ending) -> Self {
        let winner = ending.standings.first();
        let paid =
            |player_id, amount| table.terms().stake.map(|_| Paid { player_id, amount: money(table, amount) });
        let standings = (1..).zip(&ending.standings).map(|(place, standing)| StandingView {
            player_id: &standing.player,
            player_name: &standing.name,
            place,
            reward_amount: score(standing.reward),
            worth: score(standing.worth),
            bot: table.is_bot(&standing.player),
            out_reason: table.out_reason(&standing.player),
        });
        let refunded = table.seat_holders().filter(|_| winner.is_none());
        Outcome {
            winner_id: winner.map(|winner| &winner.player),
            winner_name: winner.map(|winner| &winner.name),
            winner_reward: score(winner.map(|winner| winner.reward).unwrap_or_default()),
            remaining_pool: score(ending.remaining_pool),
            standings: standings.collect(),
            payouts: ending
                .standings
                .iter()
                .filter_map(|standing| paid(&standing.player, standing.prize))
                .collect(),
            refunds: refunded.filter_map(|player| paid(player, stake_amount(table))).collect(),
            currency: currency(table),
            fairness: table.revealed_dice().map(|dice| Fairness {
                server_seed: dice.server_seed.reveal(),
                hashed_server_seed: table.commitment(),
                client_seed: dice.client_seed,
                rolls: dice.rolls(table.roll_count()),
                seats: table.seat_count(),
            }),
        }
    }
}
