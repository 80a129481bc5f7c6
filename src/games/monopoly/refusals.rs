//! The code of each of Monopoly's refusals.

use croupier_actors::games::monopoly::TableError;
use croupier_ledger::WalletError;
use croupier_rules::monopoly::Refusal;

use super::incoming::RequestError;
use crate::transport::{ApiError, Reason};

impl From<TableError> for ApiError {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Wallet(error) => error.into(),
            TableError::Crashed => WalletError::Busy.into(),
            _ if error == TableError::GAME_NOT_FOUND => ApiError::not_found(&error).because(&error),
            _ => ApiError::bad_request(&error).because(&error),
        }
    }
}

impl From<&RequestError> for Reason {
    fn from(error: &RequestError) -> Self {
        match error {
            RequestError::NotJson
            | RequestError::UnknownType
            | RequestError::Malformed { .. }
            | RequestError::NoPlayerId => Reason::new("invalid_request"),
            RequestError::NoChat => Reason::new("monopoly.chat_off"),
            RequestError::TooManyMessages | RequestError::TooMany(_) => Reason::new("too_many_requests"),
            RequestError::Text(_) => Reason::new("monopoly.invalid_text"),
            RequestError::Seed(_) => Reason::new("invalid_seed"),
            RequestError::Table(error) => error.into(),
        }
    }
}

impl From<&TableError> for Reason {
    fn from(error: &TableError) -> Self {
        match error {
            TableError::Refused(refusal) => of_rule(refusal),
            TableError::Amount(error) => error.into(),
            TableError::Wallet(error) => error.into(),
            TableError::AlreadySeated | TableError::AccountSeated => Reason::new("monopoly.already_seated"),
            TableError::InvalidToken(_) | TableError::TokenRequired(_) => Reason::new("unauthorized"),
            TableError::WrongCurrency(currency) => Reason::new("wrong_currency").with("currency", currency),
            TableError::WrongStake(stake) => Reason::new("wrong_stake").with_money(stake),
            TableError::InvalidSeatToken | TableError::NoSeatOfAccount | TableError::SeatGivenUp => {
                Reason::new("monopoly.seat_gone")
            }
            TableError::SeatTakenOver => Reason::new("monopoly.seat_taken_over"),
            TableError::TooManyGames => Reason::new("invalid_request"),
            TableError::TooManyTables => Reason::new("monopoly.no_room"),
            TableError::OverShare(_) => Reason::new("too_many_requests"),
            TableError::Crashed => Reason::new("server_error"),
        }
    }
}

fn of_rule(refusal: &Refusal) -> Reason {
    match refusal {
        Refusal::GameNotFound => Reason::new("monopoly.not_found"),
        Refusal::GameFull => Reason::new("monopoly.full"),
        Refusal::AlreadyStarted => Reason::new("monopoly.started"),
        Refusal::DuplicatePlayer => Reason::new("monopoly.name_taken"),
        Refusal::NotCreator | Refusal::BotNotFromCreator => Reason::new("monopoly.not_creator"),
        Refusal::BotAtStakedTable => Reason::new("monopoly.no_bots"),
        Refusal::TooFewPlayers => Reason::new("monopoly.too_few"),
        Refusal::PlayerAway => Reason::new("monopoly.player_away"),
        Refusal::PlayerNotFound => Reason::new("monopoly.not_seated"),
        Refusal::NotYourTurn
        | Refusal::NoPendingAction
        | Refusal::CannotBuy
        | Refusal::CannotSell
        | Refusal::NotDue => Reason::new("monopoly.move_closed"),
        Refusal::ChatLimit => Reason::new("monopoly.chat_limit"),
        Refusal::ReconnectLimit => Reason::new("monopoly.reconnect_limit"),
        Refusal::JoinLimit => Reason::new("monopoly.join_limit"),
    }
}
