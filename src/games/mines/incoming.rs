//! Reads what a Mines client sends.

use std::borrow::Cow;

use croupier_actors::games::mines::{MinesError, Play, Request};
use croupier_ledger::StakeId;
use croupier_rules::fairness::ClientSeed;
use croupier_rules::mines::{Cell, MinesCount, RuleError};
use croupier_rules::money::{Currency, Denomination, parse_decimal};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::transport::wire::{Amount, ExternalId};
use crate::transport::{ApiError, Reason, parse_json};

pub const GAME_TYPE: &str = "platform-mines";
const DEFAULT_HISTORY_ROWS: i64 = 50;
const MAX_HISTORY_ROWS: i64 = 200;
const MAX_AVATAR_CHARS: usize = 32;
/// How much of an unknown name an error repeats.
const MAX_ECHO_CHARS: usize = 40;

pub enum Command {
    ForActor(Request),
    Config,
    Rates,
    UnknownEvent(String),
}

impl From<RuleError> for ApiError {
    fn from(error: RuleError) -> Self {
        let reason = match error {
            RuleError::InvalidMinesCount | RuleError::InvalidCell => Reason::new("invalid_request"),
            RuleError::AlreadyPlaying => Reason::new("mines.round_open"),
            RuleError::NothingToStep | RuleError::NothingToPayOut => Reason::new("mines.no_round"),
            RuleError::CellAlreadyOpen => Reason::new("mines.cell_open"),
            RuleError::NoCellOpened => Reason::new("mines.no_cell_opened"),
        };
        ApiError::bad_request(error).because(reason)
    }
}

impl From<MinesError> for ApiError {
    fn from(error: MinesError) -> Self {
        match error {
            MinesError::Rule(error) => error.into(),
            MinesError::Amount(error) => error.into(),
            MinesError::Wallet(error) => error.into(),
            MinesError::Bonus(error) => ApiError::bad_request(&error).because(&error),
            MinesError::UnknownCursor => ApiError::bad_request(error),
        }
    }
}

fn refuse<T>(message: impl std::fmt::Display) -> Result<T, ApiError> {
    Err(ApiError::bad_request(message))
}

/// Reads an event, which is a JSON array of its name and arguments, from a socket in `denomination`.
pub fn read(event: &str, denomination: Denomination) -> Result<Command, ApiError> {
    // Every client spells a call so, and then its array needs no pass of its own.
    let usual = event.strip_prefix(r#"["gameService","#).and_then(|rest| rest.strip_suffix(']'));
    if let Some(call) = usual.and_then(|argument| parse_json(argument).ok()) {
        return read_call(call, denomination);
    }
    match split(event) {
        Some(("gameService", argument)) => read_call(parse_json(argument)?, denomination),
        Some(("changeGameAvatar", argument)) => read_avatar(argument),
        Some((name, _)) => Ok(Command::UnknownEvent(format!("Unknown event: {}", echo(name)))),
        None => refuse("Invalid JSON: an event is an array that begins with its name"),
    }
}

/// An event's name and its first argument.
fn split(event: &str) -> Option<(&str, &str)> {
    let elements: Vec<&RawValue> = serde_json::from_str(event).ok()?;
    let name = serde_json::from_str(elements.first()?.get()).ok()?;
    Some((name, elements.get(1).map_or("null", |argument| argument.get())))
}

fn echo(name: &str) -> String {
    name.chars().take(MAX_ECHO_CHARS).collect()
}

#[derive(Deserialize)]
struct Call<'a> {
    #[serde(borrow)]
    action: Cow<'a, str>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

fn read_call(call: Call, denomination: Denomination) -> Result<Command, ApiError> {
    let payload = call.payload.map_or("{}", RawValue::get);
    Ok(Command::ForActor(match &*call.action {
        "play" => Request::Play(read_play(parse_json(payload)?, denomination)?),
        "step" => Request::Step(Cell::new(whole(parse_json::<StepPayload>(payload)?.cell_position))?),
        "payout" => Request::Payout,
        "get-game-state" => Request::State,
        "get-game-seeds" => Request::Seeds,
        "set-user-seed" => Request::SetUserSeed(parse_json::<SeedPayload>(payload)?.user_seed),
        "get-game-history" => read_history(parse_json(payload)?)?,
        "get-game-config" => return Ok(Command::Config),
        "get-rates" => return Ok(Command::Rates),
        unknown => return refuse(format!("Unknown action: {}", echo(unknown))),
    }))
}

/// A whole number above zero, however it is spelt. Anything else gives 0, which no field accepts.
fn whole(number: Option<Amount>) -> i64 {
    let exact = number.and_then(|number| parse_decimal(&number.0).ok()).filter(|value| value.scale() == 0);
    exact.map_or(0, |value| i64::try_from(value.mantissa()).unwrap_or(i64::MAX))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlayPayload {
    game_type: Option<String>,
    amount: Option<Amount>,
    currency: Option<Currency>,
    value: Option<PlayValue>,
    bonus_id: Option<ExternalId>,
    user_seed: Option<ClientSeed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlayValue {
    mines_count: Option<Amount>,
}

fn read_play(payload: PlayPayload, denomination: Denomination) -> Result<Play, ApiError> {
    if payload.game_type.is_some_and(|game| game != GAME_TYPE) {
        return refuse(format!("Invalid gameType: this is {GAME_TYPE}"));
    }
    if payload.currency.is_some_and(|currency| currency != denomination.currency) {
        let error =
            ApiError::bad_request(format!("Invalid currency: this token is for {}", denomination.currency));
        return Err(error.because(Reason::new("wrong_currency").with("currency", denomination.currency)));
    }
    Ok(Play {
        amount: Amount::parse(payload.amount.as_ref(), denomination)?,
        mines: MinesCount::new(whole(payload.value.and_then(|value| value.mines_count)))?,
        bonus_id: payload.bonus_id.map(|id| id.0),
        user_seed: payload.user_seed,
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StepPayload {
    cell_position: Option<Amount>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SeedPayload {
    user_seed: ClientSeed,
}

#[derive(Deserialize)]
struct HistoryPayload {
    limit: Option<Amount>,
    before: Option<Amount>,
}

fn read_history(payload: HistoryPayload) -> Result<Request, ApiError> {
    let limit = payload.limit.map_or(DEFAULT_HISTORY_ROWS, |limit| whole(Some(limit)));
    if limit == 0 {
        return refuse("Invalid limit: it must be a whole number above zero");
    }
    Ok(Request::History {
        before: payload.before.map(|id| StakeId(whole(Some(id)))),
        limit: limit.min(MAX_HISTORY_ROWS) as u32,
    })
}

fn read_avatar(argument: &str) -> Result<Command, ApiError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Change {
        game_avatar: String,
    }
    let avatar = parse_json::<Change>(argument)?.game_avatar;
    if !(1..=MAX_AVATAR_CHARS).contains(&avatar.len())
        || !avatar.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    {
        return refuse(format!("Invalid gameAvatar: use 1 to {MAX_AVATAR_CHARS} letters, digits, _ or -"));
    }
    Ok(Command::ForActor(Request::SetAvatar(avatar)))
}
