//! What is said to the operator's wallet, and what it answers. The edge puts both on the wire.

use std::fmt;

use croupier_rules::money::{Denomination, Money};
use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::{StakeId, TransactionId};
use crate::error::WalletError;
use crate::{row, stored_as};

pub trait OperatorWallet: Send + Sync {
    /// Sends the call once, and gives up after a time-out.
    fn send<'a>(&'a self, call: &'a Call, token: &'a SessionToken) -> BoxFuture<'a, Reply>;
}

/// The operator's token for a player. `Debug` withholds it.
#[derive(Clone)]
pub struct SessionToken(pub String);

stored_as!(SessionToken = |text: String| SessionToken(text));

impl fmt::Debug for SessionToken {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("(withheld)")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Bet,
    /// Ends a round. `result` is the whole return, and zero for a loss.
    Withdraw {
        result: Money,
    },
    Rollback,
}

stored_as!(
    Action = |(name, result): (String, Money)| {
        let all = [Action::Bet, Action::Withdraw { result }, Action::Rollback];
        all.into_iter().find(|action| action.name() == name).ok_or("a call has an unknown action")?
    }
);

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Action::Bet => "bet",
            Action::Withdraw { .. } => "withdraw",
            Action::Rollback => "rollback",
        }
    }
}

row! {
    #[derive(Clone, Debug)]
    pub struct Call {
        /// Also the id of the ledger's transfer that this call makes known.
        pub id: i64,
        pub action: Action,
        pub transaction_id: TransactionId,
        pub stake: StakeId,
        /// The operator's id for the player.
        pub user_id: String,
        pub game: String,
        pub denomination: Denomination,
        /// The stake as the game plays it, also for a free bet.
        pub stake_amount: Money,
        pub bonus_id: Option<String>,
        pub table_id: Option<String>,
    }
}

impl Call {
    /// What the bet takes from the player.
    pub fn amount(&self) -> Money {
        if self.bonus_id.is_some() { Money::ZERO } else { self.stake_amount }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    Ok,
    TemporaryError,
    UnknownError,
    InsufficientFunds,
    InvalidToken,
    AccountLocked,
    AccountInvalid,
    GameDisabled,
    ChecksFail,
    DebitTransactionNotFound,
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// `None` when no answer came, or none that could be read.
    pub code: Option<Code>,
    pub balance: Option<Money>,
    /// What happened, in words for the console and the log. It never holds the token.
    pub summary: String,
}

impl Reply {
    /// What the player is told, unless the wallet agreed. [`WalletError::NoAnswer`] is the only error after
    /// which the wallet may have acted.
    pub fn agreed(&self) -> Result<(), WalletError> {
        Err(match self.code {
            Some(Code::Ok) => return Ok(()),
            None | Some(Code::TemporaryError | Code::UnknownError) => WalletError::NoAnswer,
            Some(Code::InsufficientFunds) => WalletError::InsufficientBalance,
            Some(Code::InvalidToken) => WalletError::SessionEnded,
            Some(Code::AccountLocked) => WalletError::Blocked,
            Some(Code::GameDisabled) => WalletError::Paused,
            Some(Code::AccountInvalid | Code::ChecksFail | Code::DebitTransactionNotFound) => {
                WalletError::Declined
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    /// A bet in flight, or a closing call in the queue.
    Pending,
    Ok,
    /// A bet that the wallet refused by name. It has no closing call.
    Refused,
    /// A bet that the wallet may or may not have booked.
    Unknown,
    /// A rollback of a bet that the wallet never booked.
    NotFound,
    /// A closing call that a restore made. It waits for staff.
    Held,
    /// One that they chose never to send.
    Dropped,
}

stored_as!(CallState = |name: String| CallState::stored(&name).ok_or("a call has an unknown state")?);

impl CallState {
    pub(crate) fn name(self) -> &'static str {
        match self {
            CallState::Pending => "pending",
            CallState::Ok => "ok",
            CallState::Refused => "refused",
            CallState::Unknown => "unknown",
            CallState::NotFound => "not_found",
            CallState::Held => "held",
            CallState::Dropped => "dropped",
        }
    }

    fn stored(name: &str) -> Option<CallState> {
        use CallState::*;
        [Pending, Ok, Refused, Unknown, NotFound, Held, Dropped]
            .into_iter()
            .find(|state| state.name() == name)
    }
}
