//! Croupier's game actors, and the host that runs them: players, staff, reports, the audit and restores. Nothing here
//! knows HTTP, and only `games` knows a game.

pub mod audit;
pub mod controls;
pub mod disputes;
pub mod games;
pub mod kit;
pub mod players;
pub mod reports;
pub mod restore;
mod services;
pub mod staff;

pub use services::Services;
