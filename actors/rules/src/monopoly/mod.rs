//! Monopoly as a reducer: [`Table::apply`] takes a [`Move`] and gives the next table, the events to announce
//! and the money to move, or a [`Refusal`] that leaves the table as it was.
//!
//! A table is a function of its [`Terms`], its server seed and its moves, so the move list is all that has to
//! be stored. An open table always has a [`Table::deadline`], so no game waits for ever.
//!
//! Stored games are replayed by this code, so a change of rule must be one of the [`Terms`].

mod board;
mod bot;
mod command;
mod departure;
mod dice;
mod ending;
mod event;
mod lobby;
mod prizes;
mod step;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod turn;

pub use board::{Cash, Deed, Square, SquareKind};
pub use command::{Command, Entrant, Move, Refusal};
pub use departure::OutReason;
pub use dice::Dice;
pub use ending::{EndReason, Ending, Standing};
pub use event::{Block, ChatLine, Choice, Elimination, Event, Lobby, Player, Roll, TurnStart};
pub use prizes::{InvalidRake, Rake, Split, reward_pool, rewards};
pub use step::{Payment, ReplayError, Step};
pub use table::{Listing, Stake, Table, Terms};
pub use text::{ChatText, ColorCode, InvalidText, PlayerId, PlayerName};

pub const MIN_SEATS: usize = 2;
pub const MAX_SEATS: usize = 4;
