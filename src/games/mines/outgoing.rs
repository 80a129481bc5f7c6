//! What a Mines client is sent. Each field has the JSON type that the protocol gives it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use croupier_actors::games::mines::{NextSeeds, StoredRound};
use croupier_ledger::{Catalog, CurrencyTerms, Player, StakeId};
use croupier_rules::mines::{Cell, MinesCount, Round, Status, ladder};
use croupier_rules::money::{Currency, Denomination, Money};
use rust_decimal::Decimal;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::transport::wire::{AsNumber, AsText, Time};
use crate::transport::{ApiError, Reason};

#[derive(Serialize)]
pub struct ErrorAck<'a> {
    error: &'a str,
    #[serde(flatten)]
    reason: &'a Reason,
}

impl<'a> ErrorAck<'a> {
    pub fn new(error: &'a ApiError) -> Self {
        ErrorAck { error: &error.message, reason: &error.reason }
    }
}

/// The body of `exception` and `onCrashed`.
#[derive(Serialize)]
pub struct Trouble<'a> {
    status: &'static str,
    message: &'a str,
    #[serde(flatten)]
    reason: &'a Reason,
}

impl<'a> Trouble<'a> {
    pub fn new(error: &'a ApiError) -> Self {
        Trouble { status: "error", message: &error.message, reason: &error.reason }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum GameState<'a> {
    None { status: &'static str },
    Round(Box<RoundState<'a>>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RoundState<'a> {
    status: &'static str,
    bet: Bet<'a>,
    is_finished: bool,
    is_win: bool,
    coeff: AsNumber,
    win_amount: AsText,
    mines_count: u8,
    opened_cells: Vec<u8>,
    #[serde(flatten)]
    revealed: Option<Revealed<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Bet<'a> {
    amount: AsText,
    currency: Currency,
    decimal_places: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    bonus_id: Option<&'a str>,
}

/// What only a finished round shows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Revealed<'a> {
    mines_cells: Vec<u8>,
    game_id: StakeId,
    fairness: Fairness<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fairness<'a> {
    server_seed: &'a str,
    hashed_server_seed: String,
    user_seed: &'a str,
    nonce: u64,
}

impl<'a> Revealed<'a> {
    fn of(stored: &'a StoredRound) -> Option<Self> {
        let (mines, deal) = (stored.round.revealed_mines()?, stored.round.deal());
        let fairness = Fairness {
            server_seed: deal.server_seed.reveal(),
            hashed_server_seed: deal.server_seed.commitment(),
            user_seed: deal.client_seed.as_str(),
            nonce: deal.nonce,
        };
        Some(Revealed { mines_cells: positions(mines), game_id: stored.id, fairness })
    }
}

fn positions(cells: &[Cell]) -> Vec<u8> {
    cells.iter().map(|cell| cell.position()).collect()
}

fn status_name(round: &Round) -> &'static str {
    match round.status() {
        Status::InGame => "in-game",
        Status::Won => "win",
        Status::Lost => "lose",
        Status::Refunded => "refunded",
    }
}

impl<'a> GameState<'a> {
    /// The protocol has no status for a refund, so a refunded round shows as none.
    pub fn new(stored: Option<&'a StoredRound>, denomination: Denomination) -> Self {
        let Some(stored) = stored.filter(|stored| stored.round.status() != Status::Refunded) else {
            return GameState::None { status: "none" };
        };
        let (round, untouched) = (&stored.round, stored.round.opened().is_empty());
        GameState::Round(Box::new(RoundState {
            status: status_name(round),
            bet: Bet {
                amount: AsText::money(denomination, round.deal().stake),
                currency: denomination.currency,
                decimal_places: denomination.decimals,
                bonus_id: stored.bonus_id.as_deref(),
            },
            is_finished: round.status() != Status::InGame,
            is_win: !untouched && round.status() != Status::Lost,
            coeff: AsNumber(round.multiplier().decimal()),
            // "0" before the first step, but "0.00" after a loss.
            win_amount: if untouched {
                AsText(Decimal::ZERO)
            } else {
                AsText::money(denomination, round.win())
            },
            mines_count: round.deal().mines.get(),
            opened_cells: positions(round.opened()),
            revealed: Revealed::of(stored),
        }))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HistoryRow<'a> {
    bet_amount: AsNumber,
    win: AsNumber,
    status: &'static str,
    created_at: Time,
    currency: Currency,
    mines_count: u8,
    coeff: AsNumber,
    opened_cells: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bonus_id: Option<&'a str>,
    #[serde(flatten)]
    revealed: Option<Revealed<'a>>,
}

impl<'a> HistoryRow<'a> {
    pub fn new(stored: &'a StoredRound, denomination: Denomination) -> Self {
        let round = &stored.round;
        HistoryRow {
            bet_amount: AsNumber::money(denomination, round.deal().stake),
            win: AsNumber::money(denomination, stored.returned()),
            status: status_name(round),
            created_at: Time(stored.created_at),
            currency: denomination.currency,
            mines_count: round.deal().mines.get(),
            coeff: AsNumber(round.multiplier().decimal()),
            opened_cells: positions(round.opened()),
            bonus_id: stored.bonus_id.as_deref(),
            revealed: Revealed::of(stored),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GameSeeds<'a> {
    user_seed: &'a str,
    hashed_server_seed: String,
    nonce: u64,
}

impl<'a> From<&'a NextSeeds> for GameSeeds<'a> {
    fn from(next: &'a NextSeeds) -> Self {
        GameSeeds {
            user_seed: next.user_seed.as_str(),
            hashed_server_seed: next.commitment(),
            nonce: next.nonce,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MyData<'a> {
    role: &'static str,
    user_id: &'a str,
    nickname: &'a str,
    game_avatar: Option<&'a str>,
}

impl<'a> From<&'a Player> for MyData<'a> {
    fn from(player: &'a Player) -> Self {
        MyData {
            role: "player",
            user_id: &player.uuid,
            nickname: &player.nickname,
            game_avatar: player.avatar.as_deref(),
        }
    }
}

/// Every connection is sent all 300, so they are written out once.
static MULTIPLIERS: LazyLock<Box<RawValue>> = LazyLock::new(|| {
    let rungs = |mines| ladder(mines).map(|rung| AsNumber(rung.decimal())).collect::<Vec<_>>();
    let ladders: BTreeMap<u8, _> = MinesCount::all().map(|mines| (mines.get(), rungs(mines))).collect();
    to_raw_value(&ladders).expect("numbers are JSON")
});

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GameConfig {
    min_bet_amount: AsText,
    max_bet_amount: AsText,
    max_win_amount: AsText,
    default_bet_amount: AsText,
    bet_presets: Vec<AsText>,
    decimal_places: String,
    currency: Currency,
    multipliers: &'static RawValue,
}

impl From<&CurrencyTerms> for GameConfig {
    fn from(terms: &CurrencyTerms) -> Self {
        let denomination = terms.denomination;
        GameConfig {
            min_bet_amount: AsText::money(denomination, terms.min_bet),
            max_bet_amount: AsText::money(denomination, terms.max_bet),
            max_win_amount: AsText::money(denomination, terms.max_win),
            default_bet_amount: AsText::money(denomination, terms.default_bet),
            bet_presets: terms
                .presets
                .iter()
                .map(|&preset| AsText(denomination.decimal(preset).normalize()))
                .collect(),
            decimal_places: denomination.decimals.to_string(),
            currency: denomination.currency,
            multipliers: &MULTIPLIERS,
        }
    }
}

pub fn bet_ranges(catalog: &Catalog) -> BTreeMap<Currency, [AsNumber; 2]> {
    let range = |terms: &CurrencyTerms| {
        [terms.min_bet, terms.max_bet].map(|limit: Money| AsNumber::money(terms.denomination, limit))
    };
    catalog.all_enabled().map(|terms| (terms.denomination.currency, range(terms))).collect()
}
