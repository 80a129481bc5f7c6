//! Croupier's wallet, its game actors and their storage. Nothing here knows HTTP.

pub mod audit;
pub mod color;
pub mod controls;
pub mod currencies;
pub mod disputes;
pub mod mines;
pub mod monopoly;
pub mod players;
pub mod protection;
pub mod reports;
pub mod restore;
pub mod runtime;
mod services;
pub mod staff;
pub mod storage;
pub mod text;
pub mod wallet;

pub use services::Services;
