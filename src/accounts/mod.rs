//! Players' accounts: getting a token, what a token shows, and ending it.

mod credentials;
mod payments;
mod profile;
mod sessions;
mod sign_in;

use croupier_actors::players::PlayerError;
use croupier_ledger::CashierError;

use crate::kit::balance;
use crate::transport::{ApiError, Reason, Routes};

pub use sign_in::SignIn;

pub fn routes(config: &mut Routes) {
    config.configure(sign_in::routes).configure(profile::routes);
    config.configure(sessions::routes).configure(credentials::routes);
    config.service(payments::pending_payments).undocumented(|plain| plain.service(balance::connect));
}

impl From<PlayerError> for ApiError {
    fn from(error: PlayerError) -> Self {
        match error {
            PlayerError::UsernameTaken => {
                ApiError::conflict(error).because(Reason::new("username_taken")).at("username")
            }
            PlayerError::NotFound => ApiError::not_found(error).at("playerId"),
            PlayerError::NoPassword => ApiError::bad_request(error),
            PlayerError::DeadResetLink => {
                ApiError::bad_request(error).because(Reason::new("dead_link")).at("token")
            }
            PlayerError::Cashier(error) => error.into(),
            PlayerError::Wallet(error) => error.into(),
        }
    }
}

impl From<CashierError> for ApiError {
    fn from(error: CashierError) -> Self {
        match error {
            CashierError::ExistsWithDifferentBody => ApiError::conflict(error).at("id"),
            CashierError::WithdrawalsHeld => ApiError::conflict(error),
            CashierError::SupplyExceeded(_) => ApiError::bad_request(error).at("amount"),
            CashierError::Wallet(error) => error.into(),
        }
    }
}
