use croupier_ledger::{WalletError, wraps_wallet_errors};
use croupier_rules::money::{AmountError, Currency};
use croupier_rules::monopoly::Refusal;

/// Why a request changed nothing. The text is what the player is sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Amount(#[from] AmountError),
    #[error(transparent)]
    Wallet(#[from] WalletError),
    #[error("This connection already holds a seat")]
    AlreadySeated,
    #[error("This account already has a seat at this table")]
    AccountSeated,
    #[error("{0}")]
    InvalidToken(String),
    #[error("A token is required: this table's stake is {0}")]
    TokenRequired(String),
    #[error("Invalid currency: this table is played in {0}")]
    WrongCurrency(Currency),
    #[error("Invalid amount: this table's stake is {0}")]
    WrongStake(String),
    #[error("Invalid seat token")]
    InvalidSeatToken,
    #[error("This account has no seat at this table")]
    NoSeatOfAccount,
    #[error("Invalid from: these days have too many games for one report; choose fewer")]
    TooManyGames,
    #[error("This seat has been given up")]
    SeatGivenUp,
    #[error("This seat was resumed on another connection")]
    SeatTakenOver,
    #[error("The server has no room for another table; try again later")]
    TooManyTables,
    /// The connection has used up its share of storage or of tables.
    #[error("{0}")]
    OverShare(String),
    #[error("The table failed and has been restored; try again")]
    Crashed,
}

wraps_wallet_errors!(TableError);

impl TableError {
    pub const GAME_NOT_FOUND: TableError = TableError::Refused(Refusal::GameNotFound);
    pub const PLAYER_NOT_FOUND: TableError = TableError::Refused(Refusal::PlayerNotFound);
}
